package dev.reeve.channel.webhook;

import static java.util.Objects.requireNonNull;

import dev.reeve.automation.trigger.Notices;
import dev.reeve.automation.trigger.Receiver;
import dev.reeve.automation.trigger.Signature;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.base.json.Json;
import dev.reeve.record.secret.Secrets;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Sends notices as the Standard Webhooks specification lays out. */
public final class WebhookPoster implements Notices.Poster {
  private record Body(String type, Instant timestamp, String text, Notices.Notice data) {}

  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Http.Limits LIMITS = new Http.Limits(PATIENCE, PATIENCE, 64 * 1024);

  /** A hung receiver must leave the outbox room for the wakes of decided cards. */
  private final Semaphore slots = new Semaphore(8);

  private final Http http;
  private final Secrets secrets;

  public WebhookPoster(Http http, Secrets secrets) {
    this.http = http;
    this.secrets = secrets;
  }

  @Override
  public void post(String id, Receiver receiver, Notices.Notice notice) {
    byte[] body =
        Json.MAPPER.writeValueAsBytes(
            new Body("run." + Words.of(notice.status()), notice.at(), forChat(notice), notice));
    Map<String, String> headers =
        receiver.secret() == null
            ? Map.of("webhook-id", id)
            : Signature.sign(secret(receiver.secret()), id, Instant.now(), body);
    try {
      send(new JsonRequest("POST", url(receiver), headers, "application/json", body));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private void send(JsonRequest request) throws InterruptedException {
    if (!slots.tryAcquire(200, TimeUnit.MILLISECONDS)) {
      throw undelivered("Earlier ones are still on their way");
    }
    try {
      int status = http.send(request, LIMITS, reply -> reply.status());
      if (status / 100 != 2) {
        throw undelivered("The receiver answered with the status " + status);
      }
    } catch (HttpFailure e) {
      throw undelivered("The receiver did not answer: " + e.getMessage());
    } finally {
      slots.release();
    }
  }

  private URI url(Receiver receiver) {
    if (receiver.to() != null) {
      return URI.create(receiver.to());
    }
    try {
      return URI.create(secret(requireNonNull(receiver.toSecret())));
    } catch (IllegalArgumentException _) {
      // The library's message quotes the value.
      throw undelivered("The secret " + receiver.toSecret() + " is not a URL");
    }
  }

  private String secret(String name) {
    return secrets.find(name).orElseThrow(() -> undelivered("There is no secret " + name));
  }

  /**
   * Slack shows this field, and would take what stands in angle brackets as a link or a mention.
   */
  private static String forChat(Notices.Notice notice) {
    return notice.inWords().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  private static Failure undelivered(String because) {
    return Failure.unavailable("notice_undelivered", because + ".");
  }
}
