package dev.reeve.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.control.conversation.EventFeed;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;

/** A response in the server-sent event format. */
final class ServerSentEvents {
  private static final Logger log = LoggerFactory.getLogger(ServerSentEvents.class);
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);

  private final OutputStream out;
  private long heartbeatDue = System.nanoTime();

  private ServerSentEvents(HttpServletResponse response) throws IOException {
    response.setContentType("text/event-stream;charset=UTF-8");
    response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    out = response.getOutputStream();
  }

  /** The sequence after which a client wants events. One that reconnects names its last. */
  static long after(long afterSequence, @Nullable Long last) {
    long after = last == null ? afterSequence : last;
    if (after < 0) {
      throw Failure.invalid("invalid_query", "afterSequence must be 0 or more.");
    }
    return after;
  }

  /** Streams an owner's events until the client or the server goes. */
  static void follow(
      EventFeed feed,
      String owner,
      long after,
      HttpServletResponse response,
      Function<ServerSentEvents, EventFeed.Reader> reader) {
    try {
      feed.follow(owner, after, reader.apply(new ServerSentEvents(response)));
    } catch (IOException | InterruptedException | RuntimeException e) {
      // No problem can follow a started stream. The client reconnects from its last id.
      log.debug("The event stream of {} ended: {}", owner, e.toString());
    }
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
