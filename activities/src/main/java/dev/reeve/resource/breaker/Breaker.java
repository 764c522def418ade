package dev.reeve.resource.breaker;

import dev.reeve.base.db.Ids;
import dev.reeve.base.lease.HerdLock;
import dev.reeve.resource.breaker.SharedBreaker.State;
import dev.reeve.resource.breaker.SharedBreaker.Step;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.lettuce.core.RedisException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Keeps calls away from one runtime while it is limited or failing. Redis decides for all workers.
 * While it is down this process goes by its own copy, and tells Redis afterwards.
 */
public final class Breaker {
  /** The answer to a call that wants to go ahead. */
  public sealed interface Admission {}

  /** It must not. */
  public record Refused(Opening opening) implements Admission {}

  /** How long a limit that names no reset holds before it is probed. */
  public static final Duration UNSTATED_LIMIT = Duration.ofMinutes(15);

  private static final Duration AFTER_FAILURES = Duration.ofSeconds(30);
  private static final Duration LONGEST_PROBE = Duration.ofMinutes(2);
  private static final Duration AWAIT_PROBE = Duration.ofSeconds(2);

  /** Shorter than any real model call, and it spares a run of instant ones their round trips. */
  private static final Duration TRUST_CLOSED_FOR = Duration.ofMillis(50);

  private static final CircuitBreakerConfig FAILURE_RATE =
      CircuitBreakerConfig.custom()
          .slidingWindowSize(10)
          .minimumNumberOfCalls(5)
          .failureRateThreshold(50)
          .build();

  private final String runtime;
  private final SharedBreaker shared;
  private final InstantSource clock;
  private final CircuitBreaker rate;
  private final HerdLock lock = new HerdLock();
  private volatile long looks;
  private State own = new State(true, Optional.empty(), "");
  private boolean untold;
  private String ownProbe = "";
  private volatile Instant closedAt = Instant.MIN;

  Breaker(String runtime, SharedBreaker shared, InstantSource clock) {
    this.runtime = runtime;
    this.shared = shared;
    this.clock = clock;
    rate = CircuitBreaker.of(runtime, FAILURE_RATE);
  }

  /** What stands in the way of a call now. Asking takes no probe. */
  public Optional<Opening> opening() {
    return isKnownClosed() ? Optional.empty() : obstacle(look(), "");
  }

  /** Once an opening is over, one call is let through, and the rest wait for its outcome. */
  public Admission admit() {
    if (isKnownClosed() || look().opening().isEmpty()) {
      return new Pass("");
    }
    String id = Ids.next("probe");
    State state = apply(Step.PROBE, clock.instant().plus(LONGEST_PROBE), id);
    return obstacle(state, id).<Admission>map(Refused::new).orElse(new Pass(state.prober()));
  }

  /** Closes it for every worker. */
  public void reset() {
    rate.reset();
    var _ = apply(Step.RESET, Instant.EPOCH, "");
  }

  private boolean isKnownClosed() {
    return closedAt.plus(TRUST_CLOSED_FOR).isAfter(clock.instant());
  }

  private Optional<Opening> obstacle(State state, String probe) {
    Instant now = clock.instant();
    return state
        .opening()
        .flatMap(opening -> {
          if (opening.until().isAfter(now)) {
            return Optional.of(opening);
          }
          return state.prober().isEmpty() || state.prober().equals(probe)
              ? Optional.empty()
              : Optional.of(new Opening(now.plus(AWAIT_PROBE), opening.reason()));
        });
  }

  /** Those who waited share the next look, or a crowd would queue up for a round trip each. */
  private State look() {
    long begun = looks;
    return lock.call(() -> {
      if (looks > begun) {
        return own;
      }
      looks = begun + 1;
      return exchange(Step.LOOK, Instant.EPOCH, "");
    });
  }

  private State apply(Step step, Instant until, String text) {
    return lock.call(() -> exchange(step, until, text));
  }

  private State exchange(Step step, Instant until, String text) {
    Instant now = clock.instant();
    try {
      State state = shared.apply(runtime, step, now, until, text);
      Optional<Opening> lost = own.opening().filter(opening -> opening.until().isAfter(now));
      if ((untold || !state.known()) && step != Step.RESET && lost.isPresent()) {
        state = shared.apply(runtime, Step.OPEN, now, lost.get().until(), lost.get().reason());
      }
      own = state;
      untold = false;
    } catch (RedisException _) {
      own = alone(step, now, until, text);
      untold |= step == Step.OPEN;
    }
    ownProbe = step == Step.PROBE && own.prober().equals(text) ? text : ownProbe;
    closedAt = own.opening().isEmpty() ? now : Instant.MIN;
    return own;
  }

  /** The script's steps for this process only, which cannot hear how another's probe ends. */
  private State alone(Step step, Instant now, Instant until, String text) {
    Instant openUntil = own.opening().map(Opening::until).orElse(Instant.MIN);
    boolean over = !openUntil.isAfter(now);
    String prober = own.prober().equals(ownProbe) ? ownProbe : "";
    boolean mayProbe = over && own.opening().isPresent() && prober.isEmpty();
    var closed = new State(true, Optional.empty(), "");
    return switch (step) {
      case LOOK -> new State(true, own.opening(), prober);
      case OPEN ->
          until.isAfter(openUntil)
              ? new State(true, Optional.of(new Opening(until, text)), "")
              : own;
      case PROBE -> mayProbe ? new State(true, own.opening(), text) : own;
      case PROBE_DROPPED -> new State(true, own.opening(), "");
      case PROBE_PASSED -> over ? closed : own;
      case RESET -> closed;
    };
  }

  /** Leave for one call, whose outcome is told to it. Closing it frees a probe that told none. */
  public final class Pass implements Admission, AutoCloseable {
    private String probe;

    private Pass(String probe) {
      this.probe = probe;
    }

    public boolean isProbe() {
      return !probe.isEmpty();
    }

    /** The provider answered, if only with a refusal of this request. */
    public void answered() {
      rate.onSuccess(0, TimeUnit.SECONDS);
      if (isProbe()) {
        var _ = apply(Step.PROBE_PASSED, Instant.EPOCH, probe);
        probe = "";
      }
    }

    public void limited(Opening opening) {
      var _ = apply(Step.OPEN, opening.until(), opening.reason());
    }

    /** Every attempt failed. */
    public void failed(Exception failure) {
      rate.onError(0, TimeUnit.SECONDS, failure);
      if (isProbe() || rate.getState() == CircuitBreaker.State.OPEN) {
        rate.reset();
        limited(
            new Opening(
                clock.instant().plus(AFTER_FAILURES), String.valueOf(failure.getMessage())));
      }
    }

    @Override
    public void close() {
      if (isProbe()) {
        var _ = apply(Step.PROBE_DROPPED, Instant.EPOCH, probe);
      }
    }
  }
}
