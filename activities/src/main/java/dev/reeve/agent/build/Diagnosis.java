package dev.reeve.agent.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.reeve.agent.build.Surveys.Survey;
import dev.reeve.agent.tool.Jails;
import dev.reeve.resource.project.Workplace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a project would fare in the jail.
 *
 * @param registries each as {@code host:port}
 */
public record Diagnosis(List<String> registries, List<Obstacle> obstacles) {
  /** The explanation says what stands in the way, and what to do about it. */
  public record Obstacle(String topic, String explanation) {}

  private static final int MOST_EXAMPLES = 5;
  private static final int LONGEST_ANSWER = 1 << 20;
  private static final Pattern DOCKER =
      Pattern.compile(
          "(?i)testcontainers|docker[- ]compose|docker (run|build)\\b|docker-maven-plugin|dockerode");
  private static final Pattern BROWSER =
      Pattern.compile("(?i)puppeteer|playwright|cypress|selenium|karma-chrome|webdriverio");

  /** Takes the names of programs. Prints findings as a kind, a colon and a name, then a NUL. */
  private static final String SCRIPT =
      """
      for program in $(cat); do type -P "$program" >/dev/null || printf 'program:%s\\0' "$program"; done
      git config --get-regexp '^remote\\..*\\.url$' | while read -r key url; do
        [[ $url == ssh://* || ($url != *://* && $url == *:*) ]] && key=${key#remote.} &&
          printf 'remote:%s\\0' "${key%.url}"
      done
      find . -name .git -prune -o -type l -xtype l -print0 | head -zn 1000 |
        while IFS= read -rd '' link; do
          [[ $(realpath -m "$link") == "$PWD"/* ]] || printf 'link:%s\\0' "${link#./}"
        done
      """;

  static Diagnosis of(Jails jails, Workplace place, JailSettings settings, Survey survey)
      throws InterruptedException {
    ProjectFiles project = survey.files();
    Needs needs = survey.needs();
    Set<String> programs = new TreeSet<>(needs.programs);
    project.named("go.mod").forEach(_ -> programs.add("go"));
    project.named("Gemfile").forEach(_ -> programs.add("bundle"));
    byte[] names = String.join(" ", programs).getBytes(UTF_8);
    String seen = jails.inspect(place, SCRIPT, names, LONGEST_ANSWER).stdout().text();
    List<String> registries = needs.registries().endpoints().stream().map(Addresses::show).toList();

    var found = new Obstacles();
    found.add(
        "docker",
        Stream.concat(
                paths(project.named("*compose*.yml", "*compose*.yaml")), mention(project, DOCKER))
            .toList(),
        "Docker does not run in the jail, and seems to be needed by %s. Start those services"
            + " yourself and list their ports under the role's network, or say in AGENTS.md which"
            + " tests to leave out.");
    found.add(
        "browser",
        mention(project, BROWSER).toList(),
        "A browser's own sandbox cannot start in the jail, and a browser is driven by %s. Launch"
            + " it with --no-sandbox.");
    found.add(
        "ssh",
        needs.overSsh,
        "The jail has no SSH, so it cannot fetch the SSH addresses in %s. Use https:// ones.");
    found.add(
        "git remote",
        findings(seen, "remote:"),
        "The jail has no SSH, so an agent cannot fetch from %s. Fetch before the task. Pull"
            + " requests are pushed from outside the jail, and work.");
    found.add(
        "credential",
        Stream.concat(settings.withheld.stream(), needs.logins.stream())
            .flatMap(address -> Addresses.endpoint(address).stream())
            .map(Addresses::show)
            .filter(registries::contains)
            .toList(),
        "Your login to %s stays outside the jail. If downloads need it, store it with `reeve"
            + " secrets set NAME`, grant it under the role's secrets, and refer to the variable"
            + " NAME in the package manager's settings.");
    found.add(
        "toolchain",
        findings(seen, "program:"),
        "The jail has no %s. Install what is missing, put it on your PATH and restart Reeve.");
    found.add(
        "paths",
        Stream.concat(
                needs.outside.stream(),
                findings(seen, "link:").stream().map(it -> "the link " + it))
            .toList(),
        "The jail sees only the workspace, so not where these lead: %s. Work in a directory that"
            + " holds them, or list them under sandbox.read-only.");
    found.add(
        "repository",
        enclosingRepository(place.workspace()),
        "This is only a part of the repository %s, so git does not work in the jail. Work in that"
            + " directory.");
    found.add("settings", settings.problems, "The jail goes without some of your settings: %s");
    return new Diagnosis(registries, List.copyOf(found.all));
  }

  private static final class Obstacles {
    private final List<Obstacle> all = new ArrayList<>();

    void add(String topic, Collection<String> causes, String explanation) {
      List<String> distinct = causes.stream().distinct().toList();
      if (!distinct.isEmpty()) {
        int more = distinct.size() - MOST_EXAMPLES;
        String examples =
            distinct.stream()
                .limit(MOST_EXAMPLES)
                .map(cause -> cause.replaceAll("\\p{C}", "?"))
                .collect(joining(", ", "", more > 0 ? " and " + more + " more" : ""));
        all.add(new Obstacle(topic, explanation.replace("%s", examples)));
      }
    }
  }

  private static Stream<String> mention(ProjectFiles project, Pattern words) {
    return paths(project.all().stream().filter(it -> words.matcher(it.text()).find()).toList());
  }

  private static Stream<String> paths(List<ProjectFiles.File> files) {
    return files.stream().map(ProjectFiles.File::path);
  }

  private static List<String> findings(String seen, String kind) {
    return Splitter.on('\0')
        .splitToStream(seen)
        .filter(finding -> finding.startsWith(kind))
        .map(finding -> finding.substring(kind.length()))
        .toList();
  }

  private static List<String> enclosingRepository(Path workspace) {
    return Stream.iterate(workspace, Objects::nonNull, Path::getParent)
        .filter(directory -> Files.exists(directory.resolve(".git")))
        .limit(1)
        .filter(root -> !root.equals(workspace))
        .map(Path::toString)
        .toList();
  }
}
