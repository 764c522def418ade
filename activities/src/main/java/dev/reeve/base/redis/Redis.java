package dev.reeve.base.redis;

import com.google.common.base.Suppliers;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandInterruptedException;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One deployment's part of a Redis server. Nothing connects until it is used. */
public final class Redis implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final String deployment;
  private final Supplier<RedisClient> client;
  private final Supplier<StatefulRedisConnection<String, String>> connection;
  private volatile long failedAt = System.nanoTime() - PATIENCE.toNanos();

  Redis(String url, String deployment, @Nullable Path ca) {
    this.deployment = deployment;
    client = Suppliers.memoize(() -> client(url, ca));
    connection = Suppliers.memoize(this::connect);
  }

  public String key(String name) {
    return "reeve:" + deployment + ":" + name;
  }

  /**
   * Runs commands that do not block.
   *
   * @throws RedisException if the server does not answer, and then at once for a short while
   */
  public <T> T call(Function<RedisCommands<String, String>, T> commands) {
    if (System.nanoTime() - failedAt < PATIENCE.toNanos()) {
      throw new RedisConnectionException("Redis has just failed to answer");
    }
    try {
      return commands.apply(connection.get().sync());
    } catch (RedisException e) {
      if (!(e instanceof RedisCommandInterruptedException)
          && !Thread.currentThread().isInterrupted()) {
        failedAt = System.nanoTime();
      }
      throw e;
    }
  }

  StatefulRedisPubSubConnection<String, String> connectPubSub() {
    return client.get().connectPubSub();
  }

  private StatefulRedisConnection<String, String> connect() {
    return client.get().connect();
  }

  private static RedisClient client(String url, @Nullable Path ca) {
    var address = RedisURI.create(url);
    address.setTimeout(PATIENCE);
    RedisClient client = RedisClient.create(address);
    client.setOptions(
        ClientOptions.builder()
            .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
            .socketOptions(SocketOptions.builder().connectTimeout(PATIENCE).build())
            .sslOptions(
                ca == null
                    ? SslOptions.create()
                    : SslOptions.builder().trustManager(ca.toFile()).build())
            .requestQueueSize(10_000)
            .build());
    return client;
  }

  @Override
  public void close() {
    var _ = client.get().shutdownAsync();
  }
}
