package dev.reeve.base.schema;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.reeve.base.json.Json;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.exc.JsonNodeException;

/** A compiled JSON Schema. It fetches nothing that it refers to. */
public final class JsonSchema {
  private static final int MOST_PROBLEMS = 10;

  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          registry ->
              registry.schemaRegistryConfig(
                  SchemaRegistryConfig.builder().locale(Locale.ENGLISH).build()));

  private final Schema schema;

  /** Throws if the document is not a usable schema. */
  public JsonSchema(JsonNode document) {
    schema = REGISTRY.getSchema(document);
    schema.initializeValidators();
  }

  /** The schema that this schema must match. Throws if it names a dialect that is unknown. */
  static JsonSchema dialectOf(JsonNode document) {
    String dialect =
        document.path("$schema").asString(SpecificationVersion.DRAFT_2020_12.getDialectId());
    return new JsonSchema(Json.MAPPER.createObjectNode().put("$ref", dialect));
  }

  /** Each problem names its field. */
  public List<String> problems(JsonNode value) {
    try {
      return described(value);
    } catch (JsonNodeException _) {
      // The validator compares with an integer's bounds as a long.
      return List.of("a number is too large");
    }
  }

  private List<String> described(JsonNode value) {
    return schema.validate(value).stream()
        .limit(MOST_PROBLEMS)
        .map(error -> {
          String field = error.getInstanceLocation().toString();
          return field.isEmpty()
              ? error.getMessage()
              : field.substring(1) + ": " + error.getMessage();
        })
        .toList();
  }
}
