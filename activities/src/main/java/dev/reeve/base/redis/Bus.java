package dev.reeve.base.redis;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Live fan-out: at once within this process, and through Redis to the others. A notice can be lost,
 * so whoever waits for one also looks at PostgreSQL from time to time.
 */
public final class Bus implements AutoCloseable {
  /** Ends a subscription. */
  public interface Subscription extends AutoCloseable {
    @Override
    void close();
  }

  private final ConcurrentHashMap<String, List<Consumer<String>>> listeners =
      new ConcurrentHashMap<>();
  private final Redis redis;
  private final RedisRelay relay;

  /** Processes hear each other when they name the same deployment. */
  public Bus(String redisUrl, String deployment) {
    this(redisUrl, deployment, null);
  }

  /** The same, for a server whose certificate is signed by the authority in this PEM file. */
  public Bus(String redisUrl, String deployment, @Nullable Path ca) {
    redis = new Redis(redisUrl, deployment, ca);
    relay = new RedisRelay(redis, this::deliver);
  }

  /** The server that it runs on, for what else the deployment keeps there. */
  public Redis redis() {
    return redis;
  }

  public void publish(String topic, String payload) {
    var notice = new Notice(topic, payload);
    deliver(notice);
    relay.send(notice);
  }

  /** For this process alone. It costs nothing where nobody listens. */
  public void publishHere(String topic) {
    deliver(new Notice(topic, ""));
  }

  /** The listener runs on the publisher's thread, so it must not block. */
  public Subscription subscribe(String topic, Consumer<String> listener) {
    listeners.merge(
        topic,
        List.of(listener),
        (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
    return () ->
        listeners.computeIfPresent(
            topic,
            (_, old) -> {
              var rest = old.stream().filter(other -> !other.equals(listener)).toList();
              return rest.isEmpty() ? null : rest;
            });
  }

  private void deliver(Notice notice) {
    for (Consumer<String> listener : listeners.getOrDefault(notice.topic(), List.of())) {
      listener.accept(notice.payload());
    }
  }

  @Override
  public void close() {
    relay.close();
  }
}
