package dev.reeve.automation.trigger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.automation.scenario.Run;
import dev.reeve.automation.scenario.Runs;
import dev.reeve.automation.scenario.Scenario;
import dev.reeve.automation.scenario.Scenarios;
import dev.reeve.automation.step.Scope;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.secret.Secrets;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Takes deliveries from anyone. Nothing is parsed or stored before its signature holds. */
public final class Webhooks {
  /** What came of a delivery. */
  public record Receipt(Outcome outcome, @Nullable String runId) {}

  /** Only the first starts a run. */
  public enum Outcome {
    STARTED,
    DUPLICATE,
    IGNORED,
    UNSIGNED,
    TOO_MANY
  }

  public static final String PATH = "/hooks/";

  private static final Logger log = LoggerFactory.getLogger(Webhooks.class);
  private static final String FORM = "payload=";

  private final Scenarios scenarios;
  private final Runs runs;
  private final Firings firings;
  private final Secrets secrets;

  public Webhooks(Scenarios scenarios, Runs runs, Firings firings, Secrets secrets) {
    this.scenarios = scenarios;
    this.runs = runs;
    this.firings = firings;
    this.secrets = secrets;
  }

  /** Returns once the run is stored. */
  public Receipt receive(
      String scenarioName, String name, Function<String, @Nullable String> headers, byte[] body) {
    Scenario scenario = scenario(scenarioName);
    Trigger trigger = TriggerReader.find(scenario, name).orElseThrow(Webhooks::notFound);
    if (!(trigger.cause() instanceof Hook hook)) {
      throw notFound();
    }
    if (!hook.signature().holds(secret(hook), headers, body, Instant.now())) {
      return new Receipt(Outcome.UNSIGNED, null);
    }
    String id = headers.apply(hook.signature().idHeader);
    if (id == null || !id.matches("[!-~]{1,128}")) {
      throw Failure.invalid(
          "invalid_delivery", hook.signature().idHeader + " must be 1 to 128 visible characters.");
    }
    JsonNode payload = payload(body);
    String event =
        switch (hook.signature()) {
          case GITHUB ->
              headers.apply("X-GitHub-Event") + "." + payload.path("action").asString("");
          case STANDARD -> payload.path("type").asString("");
        };
    if (event.equals("ping.") || !hook.takes(event)) {
      return new Receipt(Outcome.IGNORED, null);
    }
    Scope scope = Scope.of(Map.of("event", payload));
    if (isFilteredOut(hook, scope)) {
      return new Receipt(Outcome.IGNORED, null);
    }
    // GitHub signs no id, so whoever has seen a body could send it again under another.
    String occasion = hook.signature() == Signature.GITHUB ? Digests.of(Json.write(payload)) : null;
    var key = new Firings.Key(scenarioName, name, id);
    return fire(scenario, trigger, hook, firings.admit(key, occasion, hook.perMinute()), scope);
  }

  private Receipt fire(
      Scenario scenario, Trigger trigger, Hook hook, Optional<Firings.Firing> firing, Scope scope) {
    if (firing.isEmpty() || firing.get().runId() != null) {
      return new Receipt(
          firing.isEmpty() ? Outcome.TOO_MANY : Outcome.DUPLICATE,
          firing.map(Firings.Firing::runId).orElse(null));
    }
    String origin = "webhook/" + trigger.path();
    Run run =
        firings.start(
            new Firings.Key(trigger.scenario(), trigger.name(), firing.get().id()),
            origin,
            TriggerReader.receivers(scenario),
            once -> {
              var _ = hook.accepts(scope);
              return runs.start(trigger.start(scope, origin, once));
            });
    return new Receipt(Outcome.STARTED, run.id());
  }

  /** A condition that fails is evaluated again by the start, which records and tells of that. */
  private static boolean isFilteredOut(Hook hook, Scope scope) {
    try {
      return !hook.accepts(scope);
    } catch (Failure _) {
      return false;
    }
  }

  /** The sender is still a stranger, so what is wrong with the brain goes to the log alone. */
  private Scenario scenario(String name) {
    if (!scenarios.names().contains(name)) {
      throw notFound();
    }
    try {
      return scenarios.get(name);
    } catch (Failure broken) {
      throw unavailable(broken.getMessage());
    }
  }

  private String secret(Hook hook) {
    Optional<String> secret;
    try {
      secret = secrets.find(hook.secret());
    } catch (Failure sealed) {
      throw unavailable(sealed.getMessage());
    }
    return secret.orElseThrow(() -> unavailable("Run: reeve secrets set " + hook.secret()));
  }

  /** GitHub sends a form unless it is told to send JSON. */
  private static JsonNode payload(byte[] body) {
    String text = new String(body, UTF_8);
    try {
      JsonNode payload =
          Json.MAPPER.readTree(
              text.startsWith(FORM)
                  ? URLDecoder.decode(text.substring(FORM.length()), UTF_8)
                  : text);
      if (payload.isObject()) {
        return payload;
      }
    } catch (JacksonException | IllegalArgumentException e) {
      log.debug("A signed delivery is not JSON: {}", e.getClass());
    }
    throw Failure.invalid(
        "invalid_delivery", "The body must be one JSON object, at most 100 levels deep.");
  }

  private static Failure unavailable(String cause) {
    log.warn("A delivery was refused. {}", cause);
    return Failure.unavailable(
        "webhook_unavailable", "This webhook is not ready. `reeve triggers list` says why.");
  }

  private static Failure notFound() {
    return Failure.notFound("webhook_not_found", "There is no such webhook.");
  }
}
