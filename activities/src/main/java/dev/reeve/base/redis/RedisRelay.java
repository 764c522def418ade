package dev.reeve.base.redis;

import dev.reeve.base.db.Ids;
import dev.reeve.base.json.Json;
import io.lettuce.core.RedisException;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries notices between processes in batches, off the publisher's path. While Redis is down, or
 * no other process listens, they are dropped.
 */
final class RedisRelay implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(RedisRelay.class);
  private static final Duration GATHER = Duration.ofMillis(25);
  private static final Duration RECONNECT = Duration.ofSeconds(2);
  private static final Duration GREET_EVERY = Duration.ofSeconds(5);
  private static final int BACKLOG = 50_000;

  private final String origin = Ids.next("process");
  private final BlockingQueue<Notice> outgoing = new LinkedBlockingQueue<>(BACKLOG);
  private final Redis redis;
  private final String channel;
  private final Consumer<Notice> incoming;
  private final Thread sender;
  private volatile boolean alone;

  RedisRelay(Redis redis, Consumer<Notice> incoming) {
    this.redis = redis;
    channel = redis.key("bus");
    this.incoming = incoming;
    sender = Thread.ofPlatform().daemon().name("redis-relay").unstarted(this::relay);
    sender.start();
  }

  void send(Notice notice) {
    if (!alone) {
      var _ = outgoing.offer(notice);
    }
  }

  private void relay() {
    try {
      var connection = connect();
      publish(connection, List.of());
      while (true) {
        Notice first = outgoing.poll(GREET_EVERY.toMillis(), TimeUnit.MILLISECONDS);
        List<Notice> batch = new ArrayList<>();
        if (first != null) {
          batch.add(first);
          Thread.sleep(GATHER);
          outgoing.drainTo(batch);
        }
        publish(connection, batch);
      }
    } catch (InterruptedException closed) {
      redis.close();
    }
  }

  /** Redis says how many heard it. An empty batch tells the others that this process listens. */
  private void publish(
      StatefulRedisPubSubConnection<String, String> connection, List<Notice> batch) {
    var _ =
        connection
            .async()
            .publish(channel, origin + Json.write(batch))
            .thenAccept(listeners -> alone = listeners <= 1);
  }

  /** Lettuce reconnects and subscribes again by itself, but only after a first success. */
  private StatefulRedisPubSubConnection<String, String> connect() throws InterruptedException {
    for (boolean first = true; ; first = false) {
      try {
        var connection = redis.connectPubSub();
        connection.addListener(
            new RedisPubSubAdapter<>() {
              @Override
              public void message(String from, String batch) {
                if (!batch.startsWith(origin)) {
                  alone = false;
                  List.of(Json.read(batch.substring(origin.length()), Notice[].class))
                      .forEach(incoming);
                }
              }
            });
        connection.sync().subscribe(channel);
        return connection;
      } catch (RedisException e) {
        if (first && !Thread.currentThread().isInterrupted()) {
          log.warn(
              "Redis is unreachable, so other processes' events arrive late: {}", e.getMessage());
        }
        outgoing.clear();
        Thread.sleep(RECONNECT);
      }
    }
  }

  @Override
  public void close() {
    sender.interrupt();
  }
}
