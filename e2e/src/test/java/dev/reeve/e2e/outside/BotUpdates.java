package dev.reeve.e2e.outside;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The updates that wait for the bot, which one poller or one webhook may take. */
public final class BotUpdates {
  private final List<Map<String, Object>> waiting = new ArrayList<>();
  private List<String> allowed = List.of();
  private int nextId = 1_000;
  private int polls;

  private BotCall webhook;
  private boolean losesWebhook;

  public synchronized Map<String, Object> add(String kind, Map<String, ?> content) {
    Map<String, Object> update = Map.of("update_id", nextId++, kind, content);
    if (webhook == null && (allowed.isEmpty() || allowed.contains(kind))) {
      repeat(update);
    }
    return update;
  }

  /** Delivers it, whether or not it has been acknowledged. */
  public synchronized void repeat(Map<String, Object> update) {
    waiting.add(new HashMap<>(update));
    notifyAll();
  }

  /** Ends the poll that waits, as another program with the same token would. */
  public synchronized void interrupt() {
    polls++;
    notifyAll();
  }

  public synchronized boolean areAcknowledged() {
    return waiting.isEmpty();
  }

  public synchronized Optional<BotCall> webhook() {
    return Optional.ofNullable(webhook);
  }

  /** Another program removes the next webhook as soon as it is set. */
  public synchronized void loseNextWebhook() {
    losesWebhook = true;
  }

  synchronized String webhookUrl() {
    return webhook == null ? "" : webhook.text("url");
  }

  synchronized void setWebhook(BotCall call) {
    webhook = losesWebhook ? null : call;
    losesWebhook = false;
  }

  synchronized List<Map<String, Object>> poll(BotCall call) throws InterruptedException {
    if (webhook != null) {
      throw BotRefusal.of(409, "Conflict: can't use getUpdates method while webhook is active");
    }
    if (call.parameters().has("allowed_updates")) {
      allowed =
          call.parameters().list("allowed_updates").stream()
              .map(kind -> kind.node().asString())
              .toList();
    }
    waiting.removeIf(update -> (int) update.get("update_id") < call.number("offset"));
    int own = ++polls;
    notifyAll();
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(call.number("timeout"));
    while (waiting.isEmpty() && polls == own && System.nanoTime() < end) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    if (polls != own) {

      throw BotRefusal.of(409, "Conflict: terminated by other getUpdates request");
    }
    return waiting.stream().limit(100).toList();
  }
}
