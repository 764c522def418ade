package dev.reeve.agent.build;

import dev.reeve.base.failure.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Maven and its wrapper. */
final class Maven implements PackageManager {
  static final String CENTRAL = "central";
  static final String SESSION_VARIABLE = "REEVE_MAVEN_SESSION";
  static final Path REPOSITORY = JailSettings.CACHE.resolve("maven/repository");

  private static final String SETTINGS = ".m2/settings.xml";
  private static final Pattern DISTRIBUTION = Pattern.compile("(?m)^distributionUrl *[=:] *(\\S+)");
  private static final Pattern OWN_SETTINGS =
      Pattern.compile("(?<!\\S)(?:-s|--settings)[\\s=]*+(?:\\$\\{[\\w.]++}/|\\./)?(\\S+)");

  /**
   * Sessions share downloads under file locks, but not what they install, lest one be tested
   * against another's snapshot. A build that brings its own settings loses our proxy, so it is told
   * to use the JVM's, which Maven does with a warning.
   */
  private static final String STARTUP =
      """
      MAVEN_OPTS="-Dmaven.repo.local=%s \\
        -Daether.syncContext.named.factory=file-lock \\
        -Daether.syncContext.named.nameMapper=file-gav \\
        -Daether.syncContext.named.time=900 \\
        -Daether.named.file-lock.deleteLockFiles=false \\
        -Daether.enhancedLocalRepository.split=true \\
        -Daether.enhancedLocalRepository.remotePrefix=. \\
        -Daether.enhancedLocalRepository.localPrefix=.installed/$%s $MAVEN_OPTS"
      case " $* $MAVEN_ARGS $(cat .mvn/maven.config 2>/dev/null)" in
        *[[:space:]]-s* | *--settings*)
          MAVEN_OPTS="-Daether.connector.http.useSystemProperties=true $MAVEN_OPTS" ;;
      esac
      """
          .formatted(REPOSITORY, SESSION_VARIABLE);

  private final ToolDefaults defaults;

  Maven(ToolDefaults defaults) {
    this.defaults = defaults;
  }

  @Override
  public List<String> manifests() {
    return List.of("pom.xml");
  }

  @Override
  public void carry(UserHome user, JailSettings jail) {
    jail.file(".mavenrc", STARTUP);
    jail.cache("MAVEN_USER_HOME", "maven");
    jail.carryVariables(user, "MVNW_REPOURL");
    jail.file(SETTINGS, MavenSettings.EMPTY.forJail(jail).root().print());
    Path file = user.path(SETTINGS);
    String text = user.read(file);
    if (!text.isBlank()) {
      Xml own =
          Xml.parse(text)
              .orElseThrow(() -> Failure.invalid("unreadable_settings", file + " is not XML."));
      jail.file(SETTINGS, new MavenSettings(own).forJail(jail).root().print());
    }
  }

  @Override
  public void survey(ProjectFiles project, JailSettings jail, Needs needs)
      throws InterruptedException {
    List<ProjectFiles.File> manifests = project.named(manifests());
    if (manifests.isEmpty()) {
      return;
    }
    // Even a POM without dependencies needs its plugins.
    needs.dependencies();
    needs.programs.add("java");
    MavenSettings settings = settings(project, manifests.getFirst(), jail);
    List<Xml> repositories = new ArrayList<>(settings.activeRepositories().toList());
    repositories.addAll(declaredRepositories(manifests, needs));
    Map<String, Xml> byKindAndId = new LinkedHashMap<>();
    repositories.forEach(it -> byKindAndId.putIfAbsent(it.name() + " " + it.at("id"), it));
    for (String kind : List.of("repository", "pluginRepository")) {
      if (!byKindAndId.containsKey(kind + " " + CENTRAL)) {
        String url = defaults.of("maven").stream().findFirst().orElse("");
        byKindAndId.put(
            kind, Xml.of(kind, Stream.of(Xml.leaf("id", CENTRAL), Xml.leaf("url", url))));
      }
    }
    for (Xml repository : byKindAndId.values()) {
      settings.address(repository).ifPresent(needs::registry);
      if (jail.withheld.contains(MavenSettings.serverMark(repository.at("id")))) {
        needs.logins.add(repository.at("url"));
      }
    }
    for (ProjectFiles.File wrapper : project.named("maven-wrapper.properties")) {
      needs.registry(jail.variables.getOrDefault("MVNW_REPOURL", distribution(wrapper)));
    }
  }

  /** What a wrapper downloads. Gradle's has the same setting. */
  static String distribution(ProjectFiles.File properties) {
    return properties.find(DISTRIBUTION).stream().findFirst().orElse("").replace("\\", "");
  }

  private static MavenSettings settings(
      ProjectFiles project, ProjectFiles.File pom, JailSettings jail) {
    String text =
        project
            .nearest(pom, ".mvn/maven.config")
            .flatMap(options -> options.find(OWN_SETTINGS).stream().findFirst())
            .flatMap(path -> project.nearest(pom, path))
            .map(ProjectFiles.File::text)
            .orElse(jail.file(SETTINGS));
    return Xml.parse(text).map(MavenSettings::new).orElse(MavenSettings.EMPTY);
  }

  private static List<Xml> declaredRepositories(List<ProjectFiles.File> manifests, Needs needs) {
    List<Xml> repositories = new ArrayList<>();
    Map<String, String> properties = new HashMap<>();
    for (ProjectFiles.File manifest : manifests) {
      Xml pom = Xml.parse(manifest.text()).orElse(Xml.leaf("project", ""));
      List<Xml> active =
          Stream.concat(
                  pom.all("profiles", "profile").filter(MavenSettings::isActiveByDefault),
                  Stream.of(pom))
              .toList();
      properties.putAll(MavenSettings.properties(active.stream()));
      active.forEach(
          it -> repositories.addAll(MavenSettings.repositories(it, properties).toList()));
      Stream.concat(pom.all("modules", "module"), pom.all("parent", "relativePath"))
          .filter(path -> !path.text().isEmpty())
          .forEach(path -> needs.path(manifest, path.text()));
    }
    return repositories;
  }
}
