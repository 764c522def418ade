package dev.reeve.automation.trigger;

import dev.reeve.automation.step.Expression;
import dev.reeve.automation.step.Scope;
import dev.reeve.base.config.YamlValue;
import dev.reeve.record.secret.Secret;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which deliveries a webhook takes.
 *
 * @param secret its name in the store
 * @param events empty for all
 * @param perMinute the most runs that it starts
 */
record Hook(
    Signature signature,
    String secret,
    List<String> events,
    @Nullable Expression condition,
    int perMinute)
    implements Trigger.Cause {
  static final List<String> VARIABLES = List.of("event");

  static Hook read(YamlValue.Fields fields) {
    return new Hook(
        fields.require("webhook").choice(Signature.class),
        fields.require("secret").as(Secret::grantableName),
        fields.get("events").stream()
            .flatMap(TriggerReader::oneOrMore)
            .map(YamlValue::text)
            .toList(),
        fields.get("if").map(text -> Expression.read(text, VARIABLES)).orElse(null),
        fields.get("per-minute").map(most -> (int) most.count(6_000)).orElse(60));
  }

  boolean accepts(Scope scope) {
    return condition == null || condition.holds(scope);
  }

  /** {@code issues} takes {@code issues.opened} too. */
  boolean takes(String event) {
    return events.isEmpty()
        || events.stream().anyMatch(taken -> (event + ".").startsWith(taken + "."));
  }
}
