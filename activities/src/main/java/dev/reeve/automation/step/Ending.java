package dev.reeve.automation.step;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How an attempt ended.
 *
 * @param result what expressions see of it
 * @param errorCode null if it succeeded
 */
public record Ending(ObjectNode result, @Nullable String errorCode) {
  public static final String TIMED_OUT = "timed_out";
  static final String UNKNOWN = "outcome_unknown";

  public static Ending succeeded() {
    return new Ending(Json.MAPPER.createObjectNode(), null);
  }

  public static Ending failed(String code, String error) {
    return new Ending(
        Json.MAPPER.createObjectNode().put("error", error).put("errorCode", code), code);
  }

  static Ending of(Failure failure) {
    return failed(failure.code(), failure.getMessage());
  }

  public Ending with(String field, @Nullable Object value) {
    if (value != null) {
      result.set(field, value instanceof JsonNode node ? node : Json.MAPPER.valueToTree(value));
    }
    return this;
  }
}
