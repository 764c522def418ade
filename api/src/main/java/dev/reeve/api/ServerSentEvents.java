package dev.reeve.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.json.Json;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import org.springframework.http.HttpHeaders;

/** A response in the server-sent event format. */
final class ServerSentEvents {
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);

  private final OutputStream out;
  private long heartbeatDue = System.nanoTime();

  ServerSentEvents(HttpServletResponse response) throws IOException {
    response.setContentType("text/event-stream;charset=UTF-8");
    response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    out = response.getOutputStream();
  }

  void send(long sequence, Object event) throws IOException {
    out.write(
        ("id: " + sequence + "\nevent: reeve.live\ndata: " + Json.write(event) + "\n\n")
            .getBytes(UTF_8));
  }

  void flush() throws IOException {
    out.flush();
  }

  /** Flushes, and returns how soon it must be called again. */
  Duration keepAlive() throws IOException {
    long now = System.nanoTime();
    if (now - heartbeatDue >= 0) {
      heartbeatDue = now + HEARTBEAT.toNanos();
      out.write(": heartbeat\n\n".getBytes(UTF_8));
    }
    out.flush();
    return Duration.ofNanos(heartbeatDue - now);
  }
}
