package dev.reeve.agent.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reeve.agent.tool.Jails;
import dev.reeve.base.blob.Digests;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds out what a workspace's builds need. Its files are read only in a jail. */
final class Surveys {
  record Survey(ProjectFiles files, Needs needs) {
    static Survey empty(Path workspace) {
      return new Survey(new ProjectFiles(List.of()), new Needs(workspace));
    }
  }

  private static final int LONGEST_LISTING = 16 << 20;
  private static final int MOST_ENTRIES = 2000;
  private static final int MOST_DIRECTORIES = 100;
  private static final int REMEMBERED_BYTES = 32 << 20;

  /** Takes the manifests' names on its input. Prints what {@link ProjectFiles#parse} reads. */
  private static final String SCRIPT =
      """
      export LC_ALL=C
      origin='(?:resolved"?:?|tarball:|source =|url =) *"?((?:git\\+)?https?://)(?:[^/"\\s]*@)?([\\w.:-]{1,260})[/"]'
      room=$((8 << 20))
      rg --no-config --files -0 --hidden --no-require-git --max-depth 6 -g "{$(cat)}" \\
        -g '{.npmrc,.yarnrc,.yarnrc.yml,maven.config,*settings*.xml,*-wrapper.properties}' \\
        -g '{package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,yarn.lock}' \\
        -g '{Cargo.lock,uv.lock,poetry.lock}' \\
        -g '{libs.versions.toml,go.mod,Gemfile,*compose*.yml,*compose*.yaml}' \\
        -g '**/.cargo/config.toml' \\
        -g '!{.git,node_modules,vendor,target,.venv,venv,*fixtures*,testdata,resources}/' . |
        head -zn 10000 |
        while IFS= read -rd '' path; do
          slashes=${path//[!\\/]/}
          printf '%s %s\\0' "${#slashes}" "${path#./}"
        done | sort -zn | head -zn 400 |
        while IFS= read -rd '' entry && ((room > 0)); do
          path=${entry#* } text=
          [[ -f $path ]] || continue
          case $path in
            *.lock | *-lock.* | *-shrinkwrap.json)
              text=$(rg --no-config -oNI -r '$1$2' -e "$origin" "./$path" | sort -u | head -n 50) ;;
            *) IFS= read -rd '' -n 524288 text < "./$path" ;;
          esac
          printf '%s\\0%s\\0' "$path" "$text"
          ((room -= ${#text}))
        done
      """;

  private final Jails jails;
  private final List<PackageManager> managers;
  private final List<String> manifests;
  private final Pattern manifestName;
  private final Cache<String, Survey> known =
      Caffeine.newBuilder()
          .maximumWeight(REMEMBERED_BYTES)
          .weigher((String _, Survey survey) ->
              survey.files().all().stream().mapToInt(it -> it.text().length()).sum() + 4096)
          .build();

  Surveys(Jails jails, List<PackageManager> managers) {
    this.jails = jails;
    this.managers = managers;
    this.manifests = managers.stream().flatMap(it -> it.manifests().stream()).toList();
    this.manifestName = ProjectFiles.names(manifests);
  }

  boolean isRoot(Path directory) {
    return entries(directory).stream().anyMatch(this::isManifest);
  }

  /** Whether a manifest is at the root or one level down. It looks at names, and at no link. */
  boolean hasManifest(Path workspace) {
    List<Path> top = entries(workspace);
    return top.stream().anyMatch(this::isManifest)
        || top.stream().limit(MOST_DIRECTORIES).anyMatch(this::isRoot);
  }

  private boolean isManifest(Path path) {
    return manifestName.matcher(String.valueOf(path.getFileName())).matches();
  }

  Survey of(Workplace workplace, JailSettings jail) throws InterruptedException {
    byte[] names = String.join(",", manifests).getBytes(UTF_8);
    byte[] listing = jails.inspect(workplace, SCRIPT, names, LONGEST_LISTING).stdout().bytes();
    String inputs = Digests.of(listing) + jail.digest() + workplace.workspace();
    Survey survey = known.getIfPresent(inputs);
    if (survey == null) {
      survey = new Survey(ProjectFiles.parse(listing), new Needs(workplace.workspace()));
      for (PackageManager manager : managers) {
        manager.survey(survey.files(), jail, survey.needs());
      }
      known.put(inputs, survey);
    }
    return survey;
  }

  private static List<Path> entries(Path directory) {
    if (!Files.isDirectory(directory, NOFOLLOW_LINKS)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.limit(MOST_ENTRIES).toList();
    } catch (IOException | UncheckedIOException _) {
      return List.of();
    }
  }
}
