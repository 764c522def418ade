package dev.reeve.automation.scenario;

import dev.reeve.automation.step.StepReader;
import dev.reeve.base.config.Suggestion;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.schema.JsonSchema;
import dev.reeve.base.schema.OutputSchema;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a scenario takes: a JSON Schema for each name. One without a default is required. */
public record Inputs(Map<String, JsonNode> declared) {
  private static final int LONGEST = 1 << 20;
  private static final int DEEPEST = 64;

  static Inputs read(YamlValue section) {
    Map<String, JsonNode> declared = new LinkedHashMap<>();
    section
        .entries()
        .forEach((name, value) -> {
          JsonNode schema =
              value.json().isNull()
                  ? Json.MAPPER.createObjectNode().put("type", "string")
                  : StepReader.schema(value);
          if (schema.has("default")
              && !new JsonSchema(schema).problems(schema.get("default")).isEmpty()) {
            throw value.error(
                "the default does not match: "
                    + new JsonSchema(schema).problems(schema.get("default")).getFirst());
          }
          declared.put(StepReader.named(name, value), schema);
        });
    return new Inputs(Collections.unmodifiableMap(declared));
  }

  /**
   * The inputs that a run records: those given, and the defaults.
   *
   * @throws Failure {@code invalid_inputs} or {@code inputs_too_large}
   */
  public ObjectNode complete(JsonNode given) {
    if (!given.isObject()) {
      throw invalid("inputs must be an object.");
    }
    checkNames(given.propertyNames());
    ObjectNode inputs = Json.MAPPER.createObjectNode();
    declared.forEach((name, schema) -> {
      JsonNode value = given.has(name) ? typed(given.get(name), schema) : schema.get("default");
      if (OutputSchema.depth(value) > DEEPEST) {
        throw Failure.tooLarge(
            "inputs_too_large", "An input is at most " + DEEPEST + " levels deep.");
      }
      List<String> problems = new JsonSchema(schema).problems(value);
      if (!problems.isEmpty()) {
        throw invalid("The input \"" + name + "\" does not match: " + String.join("; ", problems));
      }
      inputs.set(name, value);
    });
    if (Json.write(inputs).length() > LONGEST) {
      throw Failure.tooLarge("inputs_too_large", "A run's inputs are at most 1 MiB of JSON.");
    }
    return inputs;
  }

  /** Throws if one of these is not declared, or one that is required is not among them. */
  public void checkNames(Collection<String> given) {
    for (String name : given) {
      if (!declared.containsKey(name)) {
        throw invalid(
            "There is no input \"%.64s\". %s"
                .formatted(name, Suggestion.among(name, declared.keySet())));
      }
    }
    declared.forEach((name, schema) -> {
      if (!schema.has("default") && !given.contains(name)) {
        throw invalid("The input \"" + name + "\" is missing.");
      }
    });
  }

  /** A command line has only text, so text for an input of another type is read as JSON. */
  private static JsonNode typed(JsonNode value, JsonNode schema) {
    JsonNode type = schema.path("type");
    if (!value.isString()
        || !type.isString()
        || type.stringValue().equals("string")
        || value.stringValue().isBlank()) {
      return value;
    }
    try {
      return Json.MAPPER.readTree(value.stringValue());
    } catch (JacksonException _) {
      return value;
    }
  }

  private static Failure invalid(String explanation) {
    return Failure.invalid("invalid_inputs", explanation);
  }
}
