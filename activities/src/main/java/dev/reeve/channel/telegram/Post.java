package dev.reeve.channel.telegram;

import dev.reeve.base.db.Database;
import dev.reeve.base.json.Json;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.journal.Topics;
import dev.reeve.record.outbox.Lanes;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jooq.DSLContext;

/** One bot's letters in the outbox. */
final class Post {
  private final Lanes lanes;
  private final Bus bus;
  private final String topic;

  Post(Database database, Bus bus, long bot) {
    this.bus = bus;
    topic = "telegram " + bot;
    lanes = new Lanes(database, topic);
  }

  String name() {
    return topic;
  }

  Lanes lanes() {
    return lanes;
  }

  void add(DSLContext transaction, Letter letter) {
    add(transaction, letter, Duration.ZERO);
  }

  void add(DSLContext transaction, Letter letter, Duration delay) {
    lanes.add(transaction, letter.lane(), Json.write(letter), delay);
  }

  /** Spares what has just been committed the wait for the next look. */
  void announce() {
    bus.publish(topic, "");
  }

  /** For a letter in the transaction by which the owner's turn is let go. */
  void announceOnRelease(String owner) {
    var released = new CompletableFuture<Boolean>();
    Bus.Subscription listening =
        bus.subscribe(Topics.released(owner), _ -> released.complete(true));
    var _ =
        released
            .completeOnTimeout(false, 1, TimeUnit.SECONDS)
            .thenRun(() -> {
              listening.close();
              announce();
            });
  }

  Bus.Subscription onNews(Runnable listener) {
    return bus.subscribe(topic, _ -> listener.run());
  }
}
