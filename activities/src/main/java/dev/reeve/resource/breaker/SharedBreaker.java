package dev.reeve.resource.breaker;

import dev.reeve.base.redis.Redis;
import io.lettuce.core.ScriptOutputType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The breakers' state in Redis. Every change is one script, so all workers agree on it. */
final class SharedBreaker {
  /** What is asked of the script. */
  enum Step {
    LOOK,
    OPEN,
    PROBE,
    PROBE_PASSED,
    PROBE_DROPPED,
    RESET
  }

  /**
   * @param known false if Redis has never heard of the runtime, or has been wiped
   * @param prober the call that is trying it, or an empty string
   */
  record State(boolean known, Optional<Opening> opening, String prober) {}

  /** A closed breaker keeps its entry, which tells a reset from a wipe. */
  private static final String SCRIPT =
      """
      local runtime, step, now, till, text = ARGV[1], ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4]), ARGV[5]
      local stored = redis.call('HGET', KEYS[1], runtime)
      local closed = { till = 0, reason = '', prober = '', probing = 0 }
      local state = stored and cjson.decode(stored) or closed
      if state.probing <= now then state.prober = '' end
      if step == 'OPEN' and till > state.till then
        state = { till = till, reason = text, prober = '', probing = 0 }
      elseif step == 'PROBE' and state.till > 0 and state.till <= now and state.prober == '' then
        state.prober, state.probing = text, till
      elseif step == 'PROBE_DROPPED' and state.prober == text then
        state.prober = ''
      elseif step == 'RESET' or (step == 'PROBE_PASSED' and state.till <= now) then
        state = closed
      end
      if step ~= 'LOOK' then redis.call('HSET', KEYS[1], runtime, cjson.encode(state)) end
      return { stored and 'known' or '', string.format('%d', state.till), state.reason, state.prober }
      """;

  private final Redis redis;

  SharedBreaker(Redis redis) {
    this.redis = redis;
  }

  /**
   * @param until the end of the opening or of the probe
   * @param text the reason of the opening, or the probe's id
   */
  State apply(String runtime, Step step, Instant now, Instant until, String text) {
    List<String> reply =
        redis.call(commands ->
            commands.eval(
                SCRIPT,
                ScriptOutputType.MULTI,
                new String[] {key()},
                runtime,
                step.name(),
                Long.toString(now.toEpochMilli()),
                Long.toString(until.toEpochMilli()),
                text));
    long openUntil = Long.parseLong(reply.get(1));
    return new State(
        !reply.get(0).isEmpty(),
        openUntil == 0
            ? Optional.empty()
            : Optional.of(new Opening(Instant.ofEpochMilli(openUntil), reply.get(2))),
        reply.get(3));
  }

  Set<String> runtimes() {
    return Set.copyOf(redis.call(commands -> commands.hkeys(key())));
  }

  private String key() {
    return redis.key("breakers");
  }
}
