package dev.reeve.automation.step;

import dev.reeve.base.json.Json;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What expressions can see.
 *
 * @param variables the value of each variable but {@code steps}, or null
 * @param steps the latest result of the step of that name
 */
public record Scope(
    Function<String, @Nullable JsonNode> variables, Function<String, JsonNode> steps) {
  public static Scope of(Map<String, JsonNode> variables) {
    return new Scope(variables::get, _ -> Json.MAPPER.createObjectNode());
  }

  Scope with(String name, JsonNode value) {
    return new Scope(asked -> asked.equals(name) ? value : variables.apply(asked), steps);
  }
}
