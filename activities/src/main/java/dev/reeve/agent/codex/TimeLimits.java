package dev.reeve.agent.codex;

import dev.reeve.base.json.Json;
import java.time.Duration;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Codex ends a command after 10 seconds unless the call names a limit, and has no setting for it.
 */
final class TimeLimits {
  private static final String TOOL = "exec_command";
  private static final String LIMIT = "timeout_ms";

  private TimeLimits() {}

  /** The event, in which a command that has no shorter limit has this one. */
  static String addTo(String event, Duration longest) {
    if (!event.contains(TOOL)) {
      return event;
    }
    try {
      JsonNode whole = Json.MAPPER.readTree(event);
      if (whole.path("item") instanceof ObjectNode call
          && call.path("name").asString("").equals(TOOL)
          && !call.hasNonNull("namespace")
          && Json.MAPPER.readTree(call.path("arguments").asString(""))
              instanceof ObjectNode given) {
        double asked = given.path(LIMIT).asDouble(0);
        if (asked <= 0 || asked > longest.toMillis()) {
          call.put("arguments", Json.write(given.put(LIMIT, longest.toMillis())));
          return Json.write(whole);
        }
      }
    } catch (JacksonException _) {
      // The call is refused for its form.
    }
    return event;
  }
}
