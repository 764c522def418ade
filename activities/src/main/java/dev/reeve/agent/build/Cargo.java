package dev.reeve.agent.build;

import dev.reeve.base.failure.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Cargo, which does not say where its default registry is. */
final class Cargo implements PackageManager {
  static final String FILE = "cargo.toml";

  private static final List<String> DEPENDENCIES =
      List.of("dependencies", "dev-dependencies", "build-dependencies");
  private static final Map<String, List<String>> CARRIED =
      Map.of(
          "source", List.of("registry", "replace-with", "git", "branch", "tag", "rev"),
          "registries", List.of("index", "protocol"));

  @Override
  public List<String> manifests() {
    return List.of("Cargo.toml");
  }

  @Override
  public void carry(UserHome user, JailSettings jail) {
    jail.cache("CARGO_HOME", "cargo");
    user.environment().keySet().stream()
        .filter(name -> name.matches("CARGO_REGISTRIES_\\w+_(INDEX|PROTOCOL)"))
        .forEach(name -> jail.carryVariables(user, name));
    Path home = user.path("CARGO_HOME", ".cargo");
    Path file = home.resolve(Files.exists(home.resolve("config")) ? "config" : "config.toml");
    String text = user.read(file);
    if (!text.isBlank()) {
      JsonNode own =
          Toml.parse(text)
              .orElseThrow(() -> Failure.invalid("unreadable_settings", file + " is not TOML."));
      ObjectNode carried = carried(own, jail);
      if (!carried.isEmpty()) {
        jail.file(FILE, Toml.MAPPER.writeValueAsString(carried));
      }
      JsonNode logins = Toml.lenient(user.read(home.resolve("credentials.toml")));
      for (var registry : own.path("registries").properties()) {
        if (registry.getValue().has("token") || logins.path("registries").has(registry.getKey())) {
          jail.withheld.add(Addresses.withoutLogin(Toml.text(registry.getValue().path("index"))));
        }
      }
    }
  }

  private static ObjectNode carried(JsonNode own, JailSettings jail) {
    ObjectNode carried = Toml.MAPPER.createObjectNode();
    for (String section : List.of("source", "registries")) {
      for (var table : own.path(section).properties()) {
        for (String key : CARRIED.getOrDefault(section, List.of())) {
          String value = Toml.text(table.getValue().path(key));
          if (!value.isEmpty()) {
            carried
                .withObjectProperty(section)
                .withObjectProperty(table.getKey())
                .put(key, jail.withoutLogins(value));
          }
        }
      }
    }
    return carried;
  }

  @Override
  public void survey(ProjectFiles project, JailSettings jail, Needs needs) {
    for (ProjectFiles.File manifest : project.named(manifests())) {
      needs.programs.add("cargo");
      String own =
          project.nearest(manifest, ".cargo/config.toml").map(ProjectFiles.File::text).orElse("");
      var settings = new Settings(List.of(Toml.lenient(own), Toml.lenient(jail.file(FILE))), jail);
      JsonNode toml = Toml.lenient(manifest.text());
      for (String section : DEPENDENCIES) {
        for (JsonNode table : toml.findValues(section)) {
          for (JsonNode dependency : table) {
            needs.dependencies();
            Toml.readSource(manifest, dependency, needs);
            String registry = Toml.text(dependency.path("registry"));
            needs.source(manifest, settings.index(registry.isEmpty() ? "crates-io" : registry));
          }
        }
      }
    }
    // A lock file names each registry as it was before any replacement.
    project.named("Cargo.lock").stream()
        .flatMap(lock -> lock.text().lines())
        .filter(origin -> origin.startsWith("git+"))
        .forEach(needs::registry);
  }

  /** The first file that has a key decides it. */
  private record Settings(List<JsonNode> files, JailSettings jail) {
    private static final int MOST_REPLACEMENTS = 8;

    String index(String registry) {
      String name = registry;
      for (int step = 0; step < MOST_REPLACEMENTS; step++) {
        String replacement = get("source", name, "replace-with");
        name = replacement.isEmpty() ? name : replacement;
      }
      String variable = "CARGO_REGISTRIES_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
      String source = get("source", name, "registry");
      return source.isEmpty()
          ? jail.variables.getOrDefault(variable + "_INDEX", get("registries", name, "index"))
          : source;
    }

    private String get(String section, String name, String key) {
      return files.stream()
          .map(file -> Toml.text(file.path(section).path(name).path(key)))
          .filter(value -> !value.isEmpty())
          .findFirst()
          .orElse("");
    }
  }
}
