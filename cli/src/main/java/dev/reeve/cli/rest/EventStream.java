package dev.reeve.cli.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** A session's events as they happen. A broken connection is resumed where it left off. */
public final class EventStream {
  /** What a reader of the stream learns. */
  public sealed interface Item {}

  /** An event of the session. */
  public record Event(JsonNode event) implements Item {}

  /** The server went away, or came back. */
  public record Connection(boolean up) implements Item {}

  private final Api api;
  private final String session;
  private String lastId;
  private boolean lost;

  public EventStream(Api api, String session, long afterSequence) {
    this.api = api;
    this.session = session;
    this.lastId = Long.toString(afterSequence);
  }

  /** Feeds the reader until it answers false, or the thread is interrupted. */
  public void read(Predicate<Item> reader) {
    while (!Thread.currentThread().isInterrupted()) {
      try {
        if (!readConnection(reader)) {
          return;
        }
      } catch (IOException _) {
        // The same as a stream that ends.
      } catch (Failure failure) {
        if (failure.kind() != Failure.Kind.UNAVAILABLE) {
          throw failure;
        }
      }
      if (!lost && !reader.test(new Connection(false))) {
        return;
      }
      lost = true;
      Api.pause();
    }
  }

  private boolean readConnection(Predicate<Item> reader) throws IOException {
    String route = Api.route("/sessions/%s/events", session);
    var headers =
        Map.of("Accept", "text/event-stream, application/problem+json", "Last-Event-ID", lastId);
    try (Reader stream = new InputStreamReader(api.open("GET", route, headers, null), UTF_8)) {
      if (lost && !reader.test(new Connection(true))) {
        return false;
      }
      lost = false;
      var messages = new SseReader(stream, lastId);
      for (Optional<SseReader.Message> m = messages.next(); m.isPresent(); m = messages.next()) {
        lastId = m.get().lastId();
        if (!reader.test(new Event(Json.MAPPER.readTree(m.get().data())))) {
          return false;
        }
      }
      return true;
    }
  }
}
