package dev.reeve.resource.breaker;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.redis.Redis;
import io.lettuce.core.RedisException;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The breaker of each runtime. */
public final class Breakers {
  private final SharedBreaker shared;
  private final InstantSource clock;
  private final Map<String, Breaker> breakers = new ConcurrentHashMap<>();

  public Breakers(Redis redis, InstantSource clock) {
    shared = new SharedBreaker(redis);
    this.clock = clock;
  }

  public Breaker of(RuntimeChain.Link runtime) {
    return breakers.computeIfAbsent(runtime.toString(), name -> new Breaker(name, shared, clock));
  }

  /** The runtimes that this process has used, or that any has opened. */
  public Set<String> known() {
    Set<String> names = new TreeSet<>(breakers.keySet());
    try {
      names.addAll(shared.runtimes());
    } catch (RedisException _) {
      // What this process knows is all that there is to go by.
    }
    return names;
  }
}
