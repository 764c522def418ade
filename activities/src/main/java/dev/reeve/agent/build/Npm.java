package dev.reeve.agent.build;

import static java.util.stream.Collectors.joining;

import dev.reeve.base.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** npm, and pnpm and Yarn, which share its manifest and most of its settings. */
final class Npm implements PackageManager {
  private static final String FILE = "npmrc";
  private static final String PREFIX = "npm_config_";
  private static final Pattern REGISTRY = Pattern.compile("(@[\\w.~-]+:)?registry");
  private static final Pattern LOGIN =
      Pattern.compile("(//[^\\s@?]+):(_authToken|_auth|_password)");
  private static final Pattern YARN_REGISTRY =
      Pattern.compile("(?m)^ *+(?:npmRegistryServer:|registry) ++[\"']?([^\\s\"']+)");
  private static final List<String> DEPENDENCIES =
      List.of("dependencies", "devDependencies", "optionalDependencies", "peerDependencies");

  private final ToolDefaults defaults;

  Npm(ToolDefaults defaults) {
    this.defaults = defaults;
  }

  @Override
  public List<String> manifests() {
    return List.of("package.json");
  }

  @Override
  public void carry(UserHome user, JailSettings jail) {
    jail.cache(PREFIX + "cache", "npm");
    jail.cache("YARN_GLOBAL_FOLDER", "yarn-berry");
    jail.carryVariables(user, "YARN_REGISTRY", "YARN_NPM_REGISTRY_SERVER", "COREPACK_NPM_REGISTRY");
    var file = user.path(".npmrc");
    for (var variable : user.environment().entrySet()) {
      String name = variable.getKey().toLowerCase(Locale.ROOT);
      if (name.equals(PREFIX + "userconfig")) {
        file = user.path(variable.getKey(), ".npmrc");
      } else if (name.equals(PREFIX + "registry") && !variable.getValue().isBlank()) {
        jail.variables.put(name, jail.withoutLogins(variable.getValue()));
      }
    }
    String carried =
        carried(Ini.npm(user.read(file)), jail).entrySet().stream()
            .map(setting -> setting.getKey() + "=" + setting.getValue() + "\n")
            .collect(joining());
    jail.variables.put(PREFIX + "userconfig", jail.file(FILE, carried));
  }

  private static Map<String, String> carried(Map<String, String> own, JailSettings jail) {
    Map<String, String> carried = new LinkedHashMap<>();
    own.forEach((key, value) -> {
      Matcher login = LOGIN.matcher(key);
      if (REGISTRY.matcher(key).matches()) {
        carried.put(key, jail.withoutLogins(value));
      } else if (login.matches() && jail.isReference(value)) {
        carried.put(key, value);
      } else if (login.matches()) {
        jail.withheld.addAll(List.of("https:" + login.group(1), "http:" + login.group(1)));
      }
    });
    return carried;
  }

  @Override
  public void survey(ProjectFiles project, JailSettings jail, Needs needs)
      throws InterruptedException {
    for (ProjectFiles.File manifest : project.named(manifests())) {
      needs.programs.add("node");
      readDependencies(manifest, needs);
      Map<String, String> settings = Ini.npm(jail.file(FILE));
      project.nearest(manifest, ".npmrc").ifPresent(own -> settings.putAll(read(own, needs)));
      Optional.ofNullable(jail.variables.get(PREFIX + "registry"))
          .ifPresent(address -> settings.put("registry", address));
      yarnRegistry(project, manifest, jail).ifPresent(address -> settings.put("registry", address));
      if (!settings.containsKey("registry")) {
        boolean isYarn = project.nearest(manifest, "yarn.lock").isPresent();
        defaults.of(isYarn ? "yarn" : "npm").forEach(needs::registry);
      }
      settings.entrySet().stream()
          .filter(setting -> REGISTRY.matcher(setting.getKey()).matches())
          .forEach(setting -> needs.registry(setting.getValue()));
    }
    readLocks(project, needs);
  }

  private static Map<String, String> read(ProjectFiles.File npmrc, Needs needs) {
    Map<String, String> settings = Ini.npm(npmrc.text());
    settings.forEach((key, value) -> {
      Matcher login = LOGIN.matcher(key);
      if (login.matches() && value.contains("${")) {
        needs.logins.addAll(List.of("https:" + login.group(1), "http:" + login.group(1)));
      }
    });
    return settings;
  }

  private static Optional<String> yarnRegistry(
      ProjectFiles project, ProjectFiles.File manifest, JailSettings jail) {
    if (project.nearest(manifest, "yarn.lock").isEmpty()) {
      return Optional.empty();
    }
    Optional<ProjectFiles.File> modern = project.nearest(manifest, ".yarnrc.yml");
    String variable = modern.isPresent() ? "YARN_NPM_REGISTRY_SERVER" : "YARN_REGISTRY";
    return Optional.ofNullable(jail.variables.get(variable))
        .or(() ->
            modern
                .or(() -> project.nearest(manifest, ".yarnrc"))
                .flatMap(settings -> settings.find(YARN_REGISTRY).stream().findFirst()));
  }

  private static void readDependencies(ProjectFiles.File manifest, Needs needs) {
    try {
      JsonNode json = Json.MAPPER.readTree(manifest.text());
      for (String section : DEPENDENCIES) {
        for (JsonNode version : json.path(section)) {
          needs.dependencies();
          String source = version.isString() ? version.asString() : "";
          if (source.matches("(file:|link:|portal:|\\.\\./|/|~/).*")) {
            needs.path(manifest, source.replaceFirst("^\\w+:(//)?", ""));
          } else {
            needs.source(manifest, source);
          }
        }
      }
    } catch (JacksonException _) {
      // Mending it may be the task. The registries are still those of the settings.
    }
  }

  private void readLocks(ProjectFiles project, Needs needs) throws InterruptedException {
    for (ProjectFiles.File lock : project.named("package-lock.json", "npm-shrinkwrap.json")) {
      // npm fetches what was locked at its default registry from the configured one.
      var replaced = defaults.of("npm").stream().map(Addresses::endpoint).toList();
      lock.text()
          .lines()
          .filter(origin -> !replaced.contains(Addresses.endpoint(origin)))
          .forEach(needs::registry);
    }
    for (ProjectFiles.File lock : project.named("yarn.lock", "pnpm-lock.yaml")) {
      needs.programs.add(lock.name().substring(0, 4));
      lock.text().lines().forEach(needs::registry);
    }
  }
}
