package dev.reeve.agent.build;

import java.util.List;
import java.util.regex.Pattern;

/** Gradle and its wrapper. Its scripts are programs, so only their plainest forms are read. */
final class Gradle implements PackageManager {
  static final List<String> SCRIPTS =
      List.of("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts");

  private static final Pattern REPOSITORY =
      Pattern.compile(
          "\\bmaven\\s*+(?:\\(|\\{[^{}]{0,200}?\\b(?:url|setUrl))[\\s=(]*+(?:url *+= *+)?(?:uri\\()?[\"']([^\"'\\s]++)");
  private static final Pattern INCLUDED =
      Pattern.compile("\\bincludeBuild[ (]++[\"']([^\"'\\n]++)");

  private final ToolDefaults defaults;

  Gradle(ToolDefaults defaults) {
    this.defaults = defaults;
  }

  @Override
  public List<String> manifests() {
    return SCRIPTS;
  }

  /** Gradle obeys the JVM's proxy properties, and the user's init scripts are code. */
  @Override
  public void carry(UserHome user, JailSettings jail) {}

  @Override
  public void survey(ProjectFiles project, JailSettings jail, Needs needs)
      throws InterruptedException {
    for (ProjectFiles.File script : project.named(SCRIPTS)) {
      needs.dependencies();
      boolean isWrapped =
          project.nearest(script, "gradle/wrapper/gradle-wrapper.properties").isPresent();
      needs.programs.add(isWrapped ? "java" : "gradle");
      var code = new ProjectFiles.File(script.path(), fetchingPart(script.text()));
      code.find(REPOSITORY).forEach(needs::registry);
      code.find(INCLUDED).forEach(path -> needs.path(script, path));
      if (code.text().contains("mavenCentral(")) {
        defaults.of("maven").forEach(needs::registry);
      }
    }
    project.named("gradle-wrapper.properties").stream()
        .map(Maven::distribution)
        .forEach(needs::registry);
  }

  /** Without comment lines, or the block that says where to publish. */
  private static String fetchingPart(String script) {
    var kept = new StringBuilder();
    long depth = 0;
    for (String line : script.lines().map(String::strip).toList()) {
      if (depth > 0 || line.matches("publishing *\\{.*")) {
        depth += line.chars().map(it -> it == '{' ? 1 : it == '}' ? -1 : 0).sum();
      } else if (!line.startsWith("//")) {
        kept.append(line).append('\n');
      }
    }
    return kept.toString();
  }
}
