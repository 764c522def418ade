package dev.reeve.agent.runner;

import dev.reeve.base.json.Json;
import dev.reeve.base.schema.JsonSchema;

/** The schemas of requests. A field that is not known is an error, since it would do nothing. */
final class Schemas {
  private Schemas() {}

  static JsonSchema fields(String required, String properties) {
    return new JsonSchema(Json.MAPPER.readTree(object(required, properties)));
  }

  static String object(String required, String properties) {
    return """
    {"type": "object", "additionalProperties": false, "required": %s, "properties": {%s}}\
    """
        .formatted(required, properties);
  }
}
