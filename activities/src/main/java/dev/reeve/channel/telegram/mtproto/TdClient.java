package dev.reeve.channel.telegram.mtproto;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One open account. Since TDLib has one queue for all clients, only one may be open in a process.
 */
final class TdClient implements AutoCloseable {
  static final String READY = "authorizationStateReady";

  private static final String CLOSED = "authorizationStateClosed";
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration PATIENCE_TO_CLOSE = Duration.ofSeconds(10);
  private static final Duration LOOK_EVERY = Duration.ofMillis(5);

  private final TdJson td;
  private final int id;
  private long requests;
  private boolean closed;

  TdClient(TdJson td) {
    this.td = td;
    id = td.createClient();
  }

  /** Throws a {@link Failure} if TDLib answers with an error. */
  JsonNode call(ObjectNode request) throws InterruptedException {
    JsonNode answer = attempt(request);
    if (isError(answer)) {
      throw Failure.unavailable(
          "telegram_refused", "Telegram answered: " + answer.path("message").asString("") + ".");
    }
    return answer;
  }

  /** The answer may be an error. */
  JsonNode attempt(ObjectNode request) throws InterruptedException {
    long number = ++requests;
    td.send(id, request.deepCopy().put("@extra", number).toString());
    for (Instant end = Instant.now().plus(PATIENCE); Instant.now().isBefore(end); ) {
      JsonNode event = next();
      if (event == null) {
        Thread.sleep(LOOK_EVERY);
      } else if (event.path("@extra").asLong(0) == number) {
        return event;
      }
    }
    throw Failure.unavailable("telegram_unavailable", "Telegram did not answer within a minute.");
  }

  String state() throws InterruptedException {
    return typeOf(call(TdRequests.state()));
  }

  static boolean isError(JsonNode answer) {
    return typeOf(answer).equals("error");
  }

  static String typeOf(JsonNode object) {
    return object.path("@type").asString("");
  }

  /** Returns whether it did close. */
  boolean awaitClosed() {
    for (Instant end = Instant.now().plus(PATIENCE_TO_CLOSE);
        !closed && Instant.now().isBefore(end); ) {
      if (next() == null) {
        Uninterruptibles.sleepUninterruptibly(LOOK_EVERY);
      }
    }
    return closed;
  }

  /** Waits, since the account's database stays locked until then. */
  @Override
  public void close() {
    if (!closed) {
      td.send(id, TdRequests.close().toString());
      var _ = awaitClosed();
    }
  }

  private @Nullable JsonNode next() {
    String text;
    while ((text = td.receive()) != null) {
      JsonNode event = Json.MAPPER.readTree(text);
      if (event.path("@client_id").asInt(0) == id) {
        closed |= typeOf(event.path("authorization_state")).equals(CLOSED);
        return event;
      }
    }
    return null;
  }
}
