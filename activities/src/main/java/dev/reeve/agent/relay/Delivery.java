package dev.reeve.agent.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.config.Config;
import dev.reeve.base.json.Json;
import dev.reeve.resource.model.ModelEndpoint;
import dev.reeve.resource.model.ModelFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Passes one answer on to the CLI, whole and only once it is on record. So the CLI can run no call
 * that the journal lacks, and an answer that breaks off can be asked for again behind its back.
 */
final class Delivery implements ModelEndpoint.Recipient {
  /** The others describe the account or the connection, which are not the jail's. */
  private static final List<String> PASSED_HEADERS =
      List.of(
          "request-id",
          "x-request-id",
          "openai-model",
          "x-codex-turn-state",
          "x-reasoning-included");

  private static final long QUIET_NANOS = Duration.ofSeconds(10).toNanos();

  private final Relay.Responder responder;
  private final Config.Api api;
  private final UnaryOperator<String> amendment;
  private final Map<String, String> headers = new HashMap<>();
  private final StringBuilder pending = new StringBuilder();
  private boolean streamed;
  private @Nullable OutputStream stream;
  private long lastSent = System.nanoTime();

  Delivery(Relay.Responder responder, Config.Api api, UnaryOperator<String> amendment) {
    this.amendment = amendment;
    this.responder = responder;
    this.api = api;
  }

  static void respond(Relay.Responder responder, int status, Map<String, ?> body)
      throws IOException {
    responder
        .begin(status, Map.of("Content-Type", "application/json"))
        .write(Json.write(body).getBytes(UTF_8));
  }

  @Override
  public void begin(boolean isStream, Function<String, @Nullable String> replied) {
    streamed = isStream;
    pending.setLength(0);
    headers.clear();
    headers.put("Content-Type", isStream ? "text/event-stream" : "application/json");
    for (String name : PASSED_HEADERS) {
      String value = replied.apply(name);
      if (value != null) {
        headers.put(name, value);
      }
    }
  }

  @Override
  public void accept(String data, JsonNode document) {
    if (!streamed) {
      pending.append(data);
      return;
    }
    pending.append(event(document.path("type").asString(""), amendment.apply(data)));
    try {
      keepAlive();
    } catch (IOException _) {
      // The CLI has gone. The answer is paid for all the same, so it is read to its end.
      stream = OutputStream.nullOutputStream();
    }
  }

  void complete() throws IOException {
    if (!streamed) {
      responder.begin(200, headers).write(pending.toString().getBytes(UTF_8));
      return;
    }
    if (api == Config.Api.OPENAI_CHAT) {
      pending.append("data: [DONE]\n\n");
    }
    send(pending.toString());
  }

  /**
   * Retries and limits are the turn's business, so the CLI is told what it will not retry. Only an
   * overflow is put in the provider's terms, since the CLI answers it by compacting.
   */
  void fail(ModelFailure failure) throws IOException {
    if (failure.kind() == ModelFailure.Kind.CONTEXT_OVERFLOW) {
      end("context_length_exceeded", "prompt is too long: " + failure.getMessage());
    } else {
      decline(failure.getMessage());
    }
  }

  void decline(String reason) throws IOException {
    end("invalid_prompt", reason);
  }

  private void end(String code, String message) throws IOException {
    var error = Map.of("type", "invalid_request_error", "code", code, "message", message);
    boolean inStream =
        stream != null || (api == Config.Api.OPENAI_RESPONSES && code.startsWith("context_length"));
    if (!inStream) {
      respond(responder, 400, Map.of("type", "error", "error", error));
    } else if (api == Config.Api.OPENAI_RESPONSES) {
      var response = Map.of("status", "failed", "error", error);
      var failed = Map.of("type", "response.failed", "sequence_number", 0, "response", response);
      send(event("response.failed", Json.write(failed)));
    } else {
      send(event("error", Json.write(Map.of("type", "error", "error", error))));
    }
  }

  /** The CLIs give up on a silent stream, and an answer may take minutes. */
  private void keepAlive() throws IOException {
    if (System.nanoTime() - lastSent > QUIET_NANOS) {
      send(
          switch (api) {
            case ANTHROPIC -> event("ping", "{\"type\":\"ping\"}");
            case OPENAI_RESPONSES -> event("keepalive", "{\"type\":\"keepalive\"}");
            case OPENAI_CHAT -> ":\n\n";
          });
    }
  }

  private void send(String events) throws IOException {
    if (stream == null) {
      headers.put("Content-Type", "text/event-stream");
      stream = responder.begin(200, headers);
    }
    stream.write(events.getBytes(UTF_8));
    stream.flush();
    lastSent = System.nanoTime();
  }

  private String event(String type, String data) {
    boolean named = api != Config.Api.OPENAI_CHAT && !type.isEmpty() && type.lines().count() == 1;
    return (named ? "event: " + type + "\ndata: " : "data: ")
        + data.replace("\n", "\ndata: ")
        + "\n\n";
  }
}
