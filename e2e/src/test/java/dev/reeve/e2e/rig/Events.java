package dev.reeve.e2e.rig;

import static dev.reeve.e2e.base.Wait.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** An open stream of server-sent events. */
public final class Events implements AutoCloseable {
  /** One event. Its id is empty if it has none. */
  public record Event(String name, String id, Json data) {
    public boolean is(String type) {
      return data.text("type").equals(type);
    }
  }

  private final Stream<String> lines;
  private final List<Event> received = new CopyOnWriteArrayList<>();

  Events(HttpResponse<Stream<String>> response) {
    assertThat(response.statusCode()).isEqualTo(200);
    assertThat(response.headers().firstValue("Content-Type").orElse(""))
        .startsWith("text/event-stream");
    lines = response.body();
    Thread.startVirtualThread(this::read);
  }

  /** Waits for an event of this type, and returns all that have come. */
  public List<Event> await(String type) {
    until(type + " is streamed", () -> received.stream().anyMatch(event -> event.is(type)));
    return List.copyOf(received);
  }

  @Override
  public void close() {
    lines.close();
  }

  private void read() {
    Map<String, String> fields = new HashMap<>();
    try {
      lines.forEach(line -> accept(line, fields));
    } catch (UncheckedIOException _) {
      // One side has closed the stream.
    }
  }

  private void accept(String line, Map<String, String> fields) {
    int colon = line.indexOf(':');
    if (colon > 0) {
      fields.put(line.substring(0, colon), line.substring(colon + 1).strip());
    } else if (line.isEmpty() && fields.containsKey("data")) {
      received.add(
          new Event(
              fields.get("event"), fields.getOrDefault("id", ""), Json.parse(fields.get("data"))));
      fields.clear();
    }
  }
}
