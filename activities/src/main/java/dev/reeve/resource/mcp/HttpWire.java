package dev.reeve.resource.mcp;

import static dev.reeve.resource.mcp.McpFailure.Kind.FAILED;
import static dev.reeve.resource.mcp.McpFailure.Kind.UNANSWERED;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.reeve.base.http.EventStream;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Streamable HTTP: a POST for each message, whose answer is JSON or a stream of events. */
final class HttpWire implements Wire {
  private static final Duration USUAL_RETRY = Duration.ofSeconds(1);
  private static final Duration SHORTEST_RETRY = Duration.ofMillis(50);
  private static final Duration WATCH_FOR = Duration.ofHours(1);
  private static final Duration LONGEST_OPENING = Duration.ofSeconds(5);
  private static final int MOST_FRUITLESS_RESUMPTIONS = 3;

  /** How far a stream got, so that a GET can take it up there. */
  private static final class Place {
    @Nullable String lastEvent;
    @Nullable String sessionId;
    Duration retry = USUAL_RETRY;

    Map<String, String> headers() {
      return lastEvent == null ? Map.of() : Map.of("Last-Event-ID", lastEvent);
    }
  }

  private final HttpEndpoint endpoint;
  private final Unasked unasked;
  private final AtomicReference<@Nullable Thread> watcher = new AtomicReference<>();

  HttpWire(HttpEndpoint endpoint, Unasked unasked) {
    this.endpoint = endpoint;
    this.unasked = unasked;
  }

  @Override
  public Answer request(Session session, Request request, Duration timeout)
      throws McpFailure, InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    var place = new Place();
    JsonNode response = MissingNode.getInstance();
    try {
      response =
          endpoint.send(
              session,
              new HttpEndpoint.Outgoing(request.message(), request.headers(), timeout),
              reply -> read(session, request, reply, place));
    } catch (HttpFailure e) {
      if (place.lastEvent == null || System.nanoTime() - deadline >= 0) {
        throw failure(e);
      }
    }
    if (response.isMissingNode() && place.lastEvent != null && !session.isModern()) {
      var opened = session.id() == null ? new Session(place.sessionId, session.version()) : session;
      response = resume(opened, request, place, deadline);
    }
    return new Answer(response, place.sessionId);
  }

  @Override
  public void send(Session session, Object message, Duration timeout)
      throws McpFailure, InterruptedException {
    try {
      var _ =
          endpoint.send(
              session, new HttpEndpoint.Outgoing(message, Map.of(), timeout), Reply::status);
    } catch (HttpFailure e) {
      throw failure(e);
    }
  }

  @Override
  public void watch(Session session, @Nullable Request subscription) {
    var tried = new CountDownLatch(1);
    replaceWatcher(Thread.startVirtualThread(() -> keepWatching(session, subscription, tried)));
    // A server drops the question that it asks before the stream is open.
    if (unasked.fillsForms() && subscription == null) {
      var _ = Uninterruptibles.awaitUninterruptibly(tried, LONGEST_OPENING);
    }
  }

  @Override
  public Redaction redaction() {
    return endpoint.keys().redaction();
  }

  @Override
  public void close() {
    replaceWatcher(null);
  }

  /** Asks only for the rest of the answer. The request itself is never sent again. */
  private JsonNode resume(Session session, Request request, Place place, long deadline)
      throws InterruptedException {
    for (int fruitless = 0; fruitless < MOST_FRUITLESS_RESUMPTIONS; ) {
      Duration left = Duration.ofNanos(deadline - System.nanoTime()).minus(place.retry);
      if (left.toMillis() <= 0) {
        break;
      }
      Thread.sleep(place.retry);
      String before = place.lastEvent;
      try {
        JsonNode response =
            endpoint.send(
                session,
                new HttpEndpoint.Outgoing(null, place.headers(), left),
                reply -> read(session, request, reply, place));
        if (request.isAnsweredBy(response)) {
          return response;
        }
      } catch (McpFailure _) {
        // Whatever it says, it is about this GET. The request may still have been carried out.
        break;
      } catch (HttpFailure _) {
        // Counted below.
      }
      fruitless = Objects.equals(before, place.lastEvent) ? fruitless + 1 : 0;
    }
    return MissingNode.getInstance();
  }

  /** A refusal ends it, and a server that is away is tried less and less often. */
  private void keepWatching(Session session, @Nullable Request subscription, CountDownLatch tried) {
    var place = new Place();
    try {
      for (int quickEnds = 0; ; ) {
        long began = System.nanoTime();
        var outgoing =
            subscription == null
                ? new HttpEndpoint.Outgoing(null, place.headers(), WATCH_FOR)
                : new HttpEndpoint.Outgoing(
                    subscription.message(), subscription.headers(), WATCH_FOR);
        try {
          var _ =
              endpoint.send(
                  session,
                  outgoing,
                  reply -> {
                    tried.countDown();
                    return read(session, null, reply, place);
                  });
        } catch (HttpFailure _) {
          // Lists also expire by themselves.
        } finally {
          tried.countDown();
        }
        boolean quick = Duration.ofNanos(System.nanoTime() - began).toSeconds() < 10;
        quickEnds = quick ? Math.min(quickEnds + 1, 8) : 0;
        Thread.sleep(place.retry.multipliedBy(1L << quickEnds));
      }
    } catch (McpFailure | InterruptedException _) {
      // The next session is watched anew.
    }
  }

  private JsonNode read(Session session, @Nullable Request request, Reply reply, Place place)
      throws IOException {
    if (place.sessionId == null) {
      place.sessionId = reply.header(HttpEndpoint.SESSION_HEADER);
    }
    if (!reply.hasType("text/event-stream")) {
      return Messages.parse(reply.text());
    }
    EventStream events = reply.events();
    try {
      for (String data = events.next(); data != null; data = events.next()) {
        JsonNode message = Messages.parse(data);
        if (request != null && request.isAnsweredBy(message)) {
          return message;
        }
        unasked.hear(message).ifPresent(response -> sendInBackground(session, response));
      }
      return MissingNode.getInstance();
    } finally {
      events.lastId().ifPresent(id -> place.lastEvent = id);
      events
          .retry()
          .ifPresent(
              wait -> place.retry = wait.compareTo(SHORTEST_RETRY) < 0 ? SHORTEST_RETRY : wait);
    }
  }

  private McpFailure failure(HttpFailure cause) {
    return cause.mayHaveArrived()
        ? redaction().failure(UNANSWERED, "gave no answer", cause.getMessage())
        : redaction().failure(FAILED, "could not be reached", cause.getMessage());
  }

  private void replaceWatcher(@Nullable Thread next) {
    Thread before = watcher.getAndSet(next);
    if (before != null) {
      before.interrupt();
    }
  }
}
