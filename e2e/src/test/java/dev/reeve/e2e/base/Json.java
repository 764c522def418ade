package dev.reeve.e2e.base;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A JSON value, read by paths such as {@code verdict/source}. Reading what is absent fails. */
public record Json(JsonNode node) {
  private static final JsonMapper MAPPER = JsonMapper.shared();

  public static Json parse(String text) {
    return new Json(MAPPER.readTree(text));
  }

  public static String write(Object value) {
    return MAPPER.writeValueAsString(value);
  }

  public boolean has(String path) {
    JsonNode found = node.at("/" + path);
    return !found.isMissingNode() && !found.isNull();
  }

  public Json at(String path) {
    if (!has(path)) {
      throw new AssertionError("There is no " + path + " in " + node);
    }
    return new Json(node.at("/" + path));
  }

  public String text(String path) {
    return at(path).node.asString();
  }

  public long number(String path) {
    return at(path).node.asLong();
  }

  /** Empty if absent. */
  public List<Json> list(String path) {
    return node.at("/" + path).valueStream().map(Json::new).toList();
  }

  @Override
  public String toString() {
    return node.toString();
  }
}
