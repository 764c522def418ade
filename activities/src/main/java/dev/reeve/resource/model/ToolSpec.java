package dev.reeve.resource.model;

import dev.reeve.base.json.Json;
import tools.jackson.databind.JsonNode;

/** A tool as it is offered to a model, with the JSON Schema of its arguments. */
public record ToolSpec(String name, String description, JsonNode schema, String schemaText) {
  /** The schema goes out with every request, so it is written once. */
  public ToolSpec(String name, String description, JsonNode schema) {
    this(name, description, schema, Json.write(schema));
  }
}
