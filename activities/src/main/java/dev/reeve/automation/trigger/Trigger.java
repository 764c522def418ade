package dev.reeve.automation.trigger;

import dev.reeve.automation.scenario.Start;
import dev.reeve.automation.step.Scope;
import dev.reeve.automation.step.Template;
import dev.reeve.base.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What starts a scenario with nobody there.
 *
 * @param project replaces the scenario's own
 */
record Trigger(
    String scenario, String name, Cause cause, @Nullable String project, Template inputs) {
  /** A time, or a delivery. */
  sealed interface Cause permits Timing, Hook {}

  JsonNode inputsFor(Scope scope) {
    JsonNode given = inputs.fill(scope);
    return given.isNull() ? Json.MAPPER.createObjectNode() : given;
  }

  Start start(Scope scope, String origin, String idempotencyKey) {
    return new Start(scenario, null, inputsFor(scope), project, null, null, origin, idempotencyKey);
  }

  String path() {
    return scenario + "/" + name;
  }
}
