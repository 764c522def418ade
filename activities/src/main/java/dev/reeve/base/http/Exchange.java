package dev.reeve.base.http;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.EntityTemplate;

/** One request and its reply. It ends with the connection back in the pool, or closed. */
final class Exchange {
  /** How long a server gets to end a reply whose reader is done, to keep its connection. */
  private static final Duration LINGER = Duration.ofMillis(50);

  private final HttpUriRequestBase request;
  private final Http.Limits limits;
  private boolean sending;

  Exchange(JsonRequest json, RequestConfig config, Http.Limits limits) {
    this.limits = limits;
    request = new HttpUriRequestBase(json.method, json.url);
    request.setConfig(config);
    json.headers.forEach(request::addHeader);
    if (json.method.equals("GET")) {
      sending = true;
    } else {
      request.setEntity(
          new EntityTemplate(
              json.body.length, ContentType.create(json.type), null, out -> send(json, out)));
    }
  }

  <T, E extends Exception> T run(CloseableHttpClient client, Http.Reader<T, E> reader)
      throws HttpFailure, InterruptedException, E {
    throwIfInterrupted();
    var deadline = cancelAfter(limits.total());
    try {
      var reply = new Reply(client.executeOpen(null, request, null), limits.replyBytes());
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
      deadline.cancel(false);
      // Closing the response instead would read it to its end, however long that takes.
      request.cancel();
    }
  }

  private void send(JsonRequest json, OutputStream out) throws IOException {
    sending = true;
    out.write(json.body);
  }

  private void finish(Reply reply) {
    if (reply.ended()) {
      return;
    }
    var linger = cancelAfter(LINGER);
    try {
      reply.discardRest();
    } catch (IOException _) {
      // The reader has what it wanted, and only the connection is lost.
    } finally {
      linger.cancel(false);
    }
  }

  private Future<?> cancelAfter(Duration wait) {
    return ForkJoinPool.commonPool().schedule(request::cancel, wait.toMillis(), MILLISECONDS);
  }

  private HttpFailure failure(Exception cause) throws InterruptedException {
    throwIfInterrupted();
    return new HttpFailure(sending, describe(cause));
  }

  private String describe(Exception cause) {
    if (request.isCancelled()) {
      return "timed out after " + seconds(limits.total());
    }
    return switch (cause) {
      case SocketTimeoutException _ when sending -> "timed out after " + seconds(limits.silence());
      case UnknownHostException _ -> "unknown host " + cause.getMessage();
      default -> requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    };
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
