package dev.reeve.channel.telegram;

import com.pengrad.telegrambot.request.DeleteWebhook;
import com.pengrad.telegrambot.request.GetUpdates;
import com.pengrad.telegrambot.request.GetWebhookInfo;
import com.pengrad.telegrambot.request.SetMyCommands;
import com.pengrad.telegrambot.request.SetWebhook;
import dev.reeve.base.http.Credential;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Brings updates in: by long polling, or by telling Telegram where the webhook is. */
final class Listener {
  private static final int POLL_SECONDS = 25;
  private static final Duration AFTER_NOTHING = Duration.ofMillis(100);
  private static final Duration WATCH_EVERY = Duration.ofSeconds(30);
  private static final String[] WANTED = Updates.WANTED.toArray(String[]::new);
  private static final Logger log = LoggerFactory.getLogger(Listener.class);

  private final BotApi api;
  private final Updates updates;
  private final Health health;
  private final @Nullable URI webhook;

  /** Not stored: without one, Telegram repeats all that it has not been told has arrived. */
  private @Nullable Integer offset;

  private Instant heardAt = Instant.EPOCH;

  Listener(BotApi api, Updates updates, Health health, @Nullable URI webhook) {
    this.api = api;
    this.updates = updates;
    this.health = health;
    this.webhook = webhook;
  }

  /** Polls, or sets the webhook and watches over it, until it is interrupted. */
  void listen() throws InterruptedException {
    offset = null;
    boolean polled = false;
    for (int failures = 0; ; ) {
      try {
        if (webhook != null) {
          // One connection keeps the updates in order.
          var _ =
              api.reply(
                  new SetWebhook()
                      .url(webhook.toString())
                      .secretToken(api.webhookSecret())
                      .allowedUpdates(WANTED)
                      .maxConnections(1));
          health.report(null);
          watchWebhook(webhook.toString());
        }
        // The first one returns at once, so that a problem of the last holder's is cleared.
        poll(polled ? POLL_SECONDS : 0);
        polled = true;
        health.report(null);
        failures = 0;
      } catch (BotFailure failure) {
        recover(failure);
        Thread.sleep(failure.waitAfter(failures++));
      } catch (RuntimeException e) {
        log.warn(
            "Updates from Telegram could not be stored, and will be fetched again: {}",
            e.toString());
        Thread.sleep(BotFailure.backOff(failures++));
      }
    }
  }

  /** Learns the bot's name and sets its menu. Nothing else waits for either. */
  void introduce() throws InterruptedException {
    for (int failures = 0; ; failures++) {
      try {
        health.setUsername(api.username());
        api.attempt(new SetMyCommands(Commands.menu()));
        return;
      } catch (BotFailure failure) {
        Thread.sleep(failure.waitAfter(failures));
      }
    }
  }

  /**
   * Telegram takes any address, and only tells when it is asked that it cannot deliver there.
   *
   * @throws BotFailure once the webhook is no longer this one
   */
  private void watchWebhook(String url) throws BotFailure, InterruptedException {
    while (true) {
      try {
        JsonNode info = api.reply(new GetWebhookInfo()).path("result");
        if (!info.path("url").asString(url).equals(url)) {
          break;
        }
        boolean isStuck =
            info.path("pending_update_count").asInt(0) > 0 && info.has("last_error_message");
        health.report(
            isStuck
                ? "Telegram cannot deliver to the webhook: "
                    + Credential.brief(info.path("last_error_message").asString(""))
                    + "."
                : null);
      } catch (BotFailure failure) {
        health.report(failure.isFinal() ? null : failure.getMessage() + ".");
      }
      Thread.sleep(WATCH_EVERY);
    }
    throw new BotFailure(
        BotFailure.Kind.LATER, "Another program has changed or removed the webhook", null);
  }

  private void poll(int seconds) throws BotFailure, InterruptedException {
    // An offset kept through a quiet week could lie above the next id, and discard it.
    if (heardAt.isBefore(Instant.now().minus(Duration.ofDays(1)))) {
      offset = null;
    }
    var request = new GetUpdates().timeout(seconds).allowedUpdates(WANTED);
    List<JsonNode> batch =
        api.reply(offset == null ? request : request.offset(offset))
            .path("result")
            .valueStream()
            .toList();
    if (batch.isEmpty()) {
      // In case the server does not hold the request.
      Thread.sleep(AFTER_NOTHING);
    } else {
      heardAt = Instant.now();
      updates.store(batch);
      offset = batch.getLast().path("update_id").asInt() + 1;
    }
  }

  private void recover(BotFailure failure) throws InterruptedException {
    if (webhook == null && failure.mentions("webhook")) {
      api.attempt(new DeleteWebhook());
    }
    try {
      health.report(failure.getMessage() + ".");
    } catch (RuntimeException e) {
      log.warn("{}, and that could not be stored: {}", failure.getMessage(), e.toString());
    }
  }
}
