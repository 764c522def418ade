package dev.reeve.resource.model;

import tools.jackson.databind.JsonNode;

/** A tool as it is offered to a model, with the JSON Schema of its arguments. */
public record ToolSpec(String name, String description, JsonNode schema) {}
