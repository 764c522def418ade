package dev.reeve.resource.mcp;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Loosens a tool's schema until every provider takes it. The server still checks the rest. */
final class InputSchemas {
  private static final List<String> COMBINATORS = List.of("allOf", "anyOf", "oneOf");
  private static final List<String> HOLD_ONE = List.of("items", "additionalProperties");
  private static final List<String> HOLD_MANY =
      List.of("properties", "$defs", "definitions", "prefixItems", "allOf", "anyOf", "oneOf");
  private static final List<String> ONCE_BOOLEAN =
      List.of("required", "exclusiveMinimum", "exclusiveMaximum");

  private InputSchemas() {}

  static ObjectNode fit(ObjectNode schema) {
    modernise(schema);
    return flatten(schema);
  }

  /** Anthropic refuses the forms of drafts before 2020-12, and OpenAI an array without items. */
  private static void modernise(JsonNode node) {
    if (!(node instanceof ObjectNode schema)) {
      return;
    }
    ONCE_BOOLEAN.stream().filter(key -> schema.path(key).isBoolean()).forEach(schema::remove);
    if (schema.path("items").isArray()) {
      JsonNode tuple = schema.remove("items");
      if (!tuple.isEmpty()) {
        schema.set("prefixItems", tuple);
      }
    }
    JsonNode type = schema.path("type");
    if (!schema.has("items")
        && (isArray(type) || type.valueStream().anyMatch(InputSchemas::isArray))) {
      schema.putObject("items");
    }
    HOLD_ONE.forEach(key -> modernise(schema.path(key)));
    HOLD_MANY.forEach(key -> schema.path(key).forEach(InputSchemas::modernise));
  }

  private static boolean isArray(JsonNode type) {
    return type.stringValue("").equals("array");
  }

  /** Providers want a plain object at the top. */
  private static ObjectNode flatten(ObjectNode schema) {
    schema.put("type", "object");
    var properties =
        schema.path("properties") instanceof ObjectNode object
            ? object
            : schema.putObject("properties");
    for (String combinator : COMBINATORS) {
      for (JsonNode branch : schema.path(combinator)) {
        branch.path("properties").forEachEntry((name, type) -> offer(properties, name, type));
      }
    }
    return schema.remove(COMBINATORS).remove(List.of("not", "enum"));
  }

  private static void offer(ObjectNode properties, String name, JsonNode type) {
    JsonNode earlier = properties.putIfAbsent(name, type);
    if (earlier != null && !earlier.equals(type)) {
      if (earlier.size() == 1 && earlier.path("anyOf") instanceof ArrayNode choices) {
        choices.add(type);
      } else {
        properties.putObject(name).putArray("anyOf").add(earlier).add(type);
      }
    }
  }
}
