package dev.reeve.agent.tool;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.schema.JsonSchema;
import dev.reeve.resource.model.ToolSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Turns what a model wrote into arguments that fit one tool's schema. */
final class ToolArguments {
  private static final Logger log = LoggerFactory.getLogger(ToolArguments.class);
  private static final int LONGEST = 4 * 1024 * 1024;

  private final @Nullable JsonSchema schema;

  ToolArguments(ToolSpec tool) {
    schema = compile(tool);
  }

  JsonNode parse(String text) {
    if (text.length() > LONGEST) {
      throw invalid("they are longer than " + LONGEST + " characters.");
    }
    JsonNode arguments;
    try {
      // Several providers send nothing at all for a call without arguments.
      arguments = Json.MAPPER.readTree(text.isBlank() ? "{}" : text);
    } catch (JacksonException e) {
      throw invalid("they are not valid JSON: " + e.getOriginalMessage());
    }
    if (!arguments.isObject()) {
      throw invalid("they must be a JSON object.");
    }
    List<String> problems = problems(arguments);
    if (!problems.isEmpty()) {
      throw invalid(String.join("; ", problems));
    }
    return arguments;
  }

  private List<String> problems(JsonNode arguments) {
    try {
      return schema == null ? List.of() : schema.problems(arguments);
    } catch (StackOverflowError _) {
      // A server's schema may refer to itself, or have a pattern that recurses on a long text.
      return List.of();
    }
  }

  private static @Nullable JsonSchema compile(ToolSpec tool) {
    try {
      return new JsonSchema(tool.schema());
    } catch (RuntimeException | StackOverflowError e) {
      log.warn(
          "The schema of {} cannot be used, so its server alone checks its arguments: {}",
          tool.name(),
          e.getMessage());
      return null;
    }
  }

  private static Failure invalid(String problem) {
    return Failure.invalid("invalid_arguments", "the arguments are invalid: " + problem);
  }
}
