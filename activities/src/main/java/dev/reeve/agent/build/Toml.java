package dev.reeve.agent.build;

import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** The settings and manifests of Cargo and Python. */
final class Toml {
  static final TomlMapper MAPPER = new TomlMapper();

  private Toml() {}

  /** Nothing if it is malformed. */
  static Optional<JsonNode> parse(String text) {
    try {
      return Optional.of(MAPPER.readTree(text));
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }

  /** An empty table if it is malformed. */
  static JsonNode lenient(String text) {
    return parse(text).orElseGet(MAPPER::createObjectNode);
  }

  static String text(JsonNode value) {
    return value.isString() ? value.asString() : "";
  }

  /** Notes a dependency's table, in which all these tools use the same keys. */
  static void readSource(ProjectFiles.File manifest, JsonNode dependency, Needs needs) {
    needs.source(manifest, text(dependency.path("git")));
    needs.source(manifest, text(dependency.path("url")));
    if (dependency.has("path")) {
      needs.path(manifest, text(dependency.path("path")));
    }
  }
}
