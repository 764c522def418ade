package dev.reeve.base.http;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.OutputStream;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Arrays;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.jspecify.annotations.Nullable;

/** One request and its reply. It ends with the connection back in the pool, or closed. */
final class Exchange {
  /** How long a server gets to end a reply whose reader is done, to keep its connection. */
  private static final Duration LINGER = Duration.ofMillis(50);

  /** Until the request leaves. It bounds a proxy that never answers. */
  private static final Duration CONNECTING = Duration.ofMinutes(1);

  private static final Watchdog WATCHDOG = new Watchdog();

  /** A wait that must be over within its limit. */
  private record Wait(Duration limit, long began) {
    Wait(Duration limit) {
      this(limit, System.nanoTime());
    }

    boolean isOverdue() {
      return Duration.ofNanos(System.nanoTime() - began).compareTo(limit) > 0;
    }
  }

  private final HttpUriRequestBase request;
  private final Http.Limits limits;
  private volatile Wait whole;
  private volatile @Nullable Wait silence = new Wait(CONNECTING);
  private volatile @Nullable Duration exceeded;
  private boolean sending;

  Exchange(JsonRequest json, RequestConfig config, Http.Limits limits) {
    this.limits = limits;
    whole = new Wait(limits.total());
    request = new HttpUriRequestBase(json.method, json.url);
    request.setConfig(config);
    json.headers.forEach(request::addHeader);
    if (json.method.equals("GET")) {
      sending = true;
      reading(true);
    } else {
      request.setEntity(
          new EntityTemplate(
              json.body.length, ContentType.create(json.type), null, out -> send(json, out)));
    }
  }

  <T, E extends Exception> T run(CloseableHttpClient client, Http.Reader<T, E> reader)
      throws HttpFailure, InterruptedException, E {
    throwIfInterrupted();
    WATCHDOG.watch(this);
    try {
      var reply =
          new Reply(client.executeOpen(null, request, null), limits.replyBytes(), this::reading);
      reading(false);
      if (!sending) {
        throw new IOException("the proxy refused the connection with HTTP " + reply.status());
      }
      T result = reader.read(reply);
      finish(reply);
      return result;
    } catch (IOException e) {
      throw failure(e);
    } catch (IllegalStateException e) {
      // The library's word for a connection that was cancelled between two of its steps.
      if (request.isCancelled()) {
        throw failure(e);
      }
      throw e;
    } finally {
      WATCHDOG.forget(this);
      // Closing the response instead would read it to its end, however long that takes.
      request.cancel();
    }
  }

  private void send(JsonRequest json, OutputStream out) throws IOException {
    sending = true;
    // A large body on a slow line may take as long as the whole exchange may.
    reading(false);
    out.write(json.body);
    reading(true);
  }

  /** The time that a reader spends on what it has read is not the server's silence. */
  private void reading(boolean waiting) {
    silence = waiting ? new Wait(limits.silence()) : null;
  }

  void cancelIfOverdue() {
    for (Wait wait : Arrays.asList(whole, silence)) {
      if (wait != null && wait.isOverdue() && exceeded == null) {
        exceeded = wait.limit();
        // Closing a TLS socket may wait for its peer.
        Thread.startVirtualThread(request::cancel);
      }
    }
  }

  private void finish(Reply reply) {
    if (reply.ended()) {
      return;
    }
    whole = new Wait(LINGER);
    try {
      reply.discardRest();
    } catch (IOException _) {
      // The reader has what it wanted, and only the connection is lost.
    }
  }

  private HttpFailure failure(Exception cause) throws InterruptedException {
    throwIfInterrupted();
    return new HttpFailure(sending, describe(cause));
  }

  private String describe(Exception cause) {
    Duration limit = exceeded;
    if (limit != null) {
      return "timed out after " + seconds(limit);
    }
    return cause instanceof UnknownHostException
        ? "unknown host " + cause.getMessage()
        : requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
  }

  private static String seconds(Duration duration) {
    return duration.toSeconds() > 0 ? duration.toSeconds() + " s" : duration.toMillis() + " ms";
  }

  private static void throwIfInterrupted() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }
}
