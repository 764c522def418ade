package dev.reeve.base.redis;

import dev.reeve.base.failure.Failure;
import io.lettuce.core.RedisException;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** Short-lived values that all processes share. */
public record OneShots(Redis redis) {
  /** Of all who put one key, only the first gets true. */
  public boolean put(String key, String value, Duration life) {
    return on(server -> server.set(redis.key(key), value, SetArgs.Builder.nx().px(life)) != null);
  }

  /** Of all who take one key, only the first gets its value. */
  public Optional<String> take(String key) {
    return on(server -> Optional.ofNullable(server.getdel(redis.key(key))));
  }

  private <T> T on(Function<RedisCommands<String, String>, T> command) {
    try {
      return redis.call(command);
    } catch (RedisException e) {
      throw new Failure(
          Failure.Kind.UNAVAILABLE, "redis_unavailable", "Redis does not answer. Try again.", e);
    }
  }
}
