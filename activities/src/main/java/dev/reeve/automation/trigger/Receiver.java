package dev.reeve.automation.trigger;

import dev.reeve.automation.scenario.Run;
import dev.reeve.base.config.Endpoints;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.db.Words;
import dev.reeve.record.secret.Secret;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a scenario's {@code notify}. Secrets are given by their names.
 *
 * @param to {@code telegram} or a URL. Null if the URL is in {@code toSecret}
 * @param secret signs what is sent
 */
public record Receiver(
    @Nullable String to, @Nullable String toSecret, @Nullable String secret, List<Run.Status> on) {
  static final String TELEGRAM = "telegram";

  private static final List<String> ENDS = List.of("succeeded", "failed", "stopped");

  static Receiver read(YamlValue entry) {
    YamlValue.Fields fields = entry.fields("to", "to-secret", "secret", "on");
    if (fields.get("to").isPresent() == fields.get("to-secret").isPresent()) {
      throw entry.error("give either to (telegram or a URL) or to-secret.");
    }
    String to =
        fields
            .get("to")
            .map(value ->
                value.text().equals(TELEGRAM) ? TELEGRAM : Endpoints.httpUrl(value).toString())
            .orElse(null);
    if (TELEGRAM.equals(to) && fields.get("secret").isPresent()) {
      throw fields.require("secret").error("goes only with a URL.");
    }
    return new Receiver(
        to,
        fields.get("to-secret").map(name -> name.as(Secret::grantableName)).orElse(null),
        fields.get("secret").map(name -> name.as(Secret::grantableName)).orElse(null),
        fields
            .get("on")
            .map(ends ->
                TriggerReader.oneOrMore(ends)
                    .map(end -> Words.to(Run.Status.class, end.oneOf("value", ENDS)))
                    .toList())
            .orElse(List.of(Run.Status.SUCCEEDED, Run.Status.FAILED)));
  }
}
