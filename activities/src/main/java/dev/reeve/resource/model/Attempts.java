package dev.reeve.resource.model;

import com.google.common.base.Throwables;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Usage;
import dev.reeve.resource.breaker.Breaker;
import dev.reeve.resource.breaker.Opening;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Tries one model call until it is answered or hopeless, and tells the breaker which. */
final class Attempts {
  private static final int MOST = 6;
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(2);

  /** A reset that has passed by our clock is about to by the provider's. */
  private static final Duration AFTER_PAST_RESET = Duration.ofSeconds(30);

  /** Jittered, so that sessions which failed together do not return together. */
  private static final IntervalFunction BACK_OFF =
      IntervalFunction.ofExponentialRandomBackoff(Duration.ofMillis(440), 2, 0.14);

  private final Breaker breaker;
  private final JournalWriter journal;
  private final Callable<ModelAnswer> request;
  private int made;

  Attempts(Breaker breaker, JournalWriter journal, Callable<ModelAnswer> request) {
    this.breaker = breaker;
    this.journal = journal;
    this.request = request;
  }

  /** Fails as a usage limit does if the breaker is open. */
  static Breaker.Pass admitted(Breaker breaker) throws ModelFailure {
    return switch (breaker.admit()) {
      case Breaker.Pass pass -> pass;
      case Breaker.Refused refusal -> throw refused(refusal.opening());
    };
  }

  private static ModelFailure refused(Opening opening) {
    return new ModelFailure(
        ModelFailure.Kind.TRANSIENT, opening.reason(), null, true, opening.until(), Usage.NONE);
  }

  ModelAnswer make(Breaker.Pass pass) throws ModelFailure, InterruptedException {
    try {
      ModelAnswer answer = withRetries(pass);
      pass.answered();
      return answer;
    } catch (Refusal refusal) {
      throw refused(refusal.opening);
    } catch (ModelFailure failure) {
      Optional<Instant> reset = limitOf(failure);
      if (reset.isPresent()) {
        var opening = new Opening(reset.get(), failure.getMessage());
        pass.limited(opening);
        throw refused(opening);
      }
      if (failure.kind() == ModelFailure.Kind.TRANSIENT) {
        pass.failed(failure);
      } else {
        pass.answered();
      }
      throw failure;
    }
  }

  private ModelAnswer withRetries(Breaker.Pass pass) throws ModelFailure, InterruptedException {
    Retry retry =
        Retry.of(
            "model",
            RetryConfig.custom()
                .maxAttempts(MOST)
                .retryOnException(e -> e instanceof ModelFailure failure && mayRetry(failure))
                .intervalBiFunction((attempt, outcome) -> announce(attempt, outcome.getLeft()))
                .build());
    try {
      return retry.executeCallable(() -> attempt(pass));
    } catch (Exception e) {
      // The library ends an interrupted pause with the failure that came before it.
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      Throwables.throwIfInstanceOf(e, ModelFailure.class);
      Throwables.throwIfInstanceOf(e, InterruptedException.class);
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  private ModelAnswer attempt(Breaker.Pass pass) throws Exception {
    if (made++ > 0) {
      journal.checkClaim();
      Optional<Opening> opened = pass.isProbe() ? Optional.empty() : breaker.opening();
      if (opened.isPresent()) {
        throw new Refusal(opened.get());
      }
    }
    return request.call();
  }

  private boolean mayRetry(ModelFailure failure) {
    return failure.kind() == ModelFailure.Kind.TRANSIENT
        && !failure.usageLimit()
        && askedPause(failure).orElse(Duration.ZERO).compareTo(LONGEST_PAUSE) <= 0;
  }

  private long announce(int attempt, Throwable thrown) {
    var failure = (ModelFailure) thrown;
    long pause = askedPause(failure).map(Duration::toMillis).orElse(BACK_OFF.apply(attempt));
    journal.append(
        new Event.Notice(
            "%s Trying again in %d s.".formatted(failure.getMessage(), Math.ceilDiv(pause, 1000))));
    return pause;
  }

  private static Optional<Duration> askedPause(ModelFailure failure) {
    return failure
        .retryAfter()
        .or(() ->
            failure
                .resetsAt()
                .map(reset -> Duration.between(Instant.now(), reset))
                .filter(Duration::isPositive));
  }

  /** Until when the provider wants no calls, if it has said that it wants none. */
  private static Optional<Instant> limitOf(ModelFailure failure) {
    Instant now = Instant.now();
    Optional<Instant> stated = failure.resetsAt().or(() -> failure.retryAfter().map(now::plus));
    if (failure.usageLimit()) {
      return Optional.of(
          stated
              .map(reset -> reset.isAfter(now) ? reset : now.plus(AFTER_PAST_RESET))
              .orElse(now.plus(Breaker.UNSTATED_LIMIT)));
    }
    return stated.filter(
        reset -> failure.kind() == ModelFailure.Kind.TRANSIENT && reset.isAfter(now));
  }

  /** Another call opened the breaker during a pause. */
  private static final class Refusal extends RuntimeException {
    private final transient Opening opening;

    Refusal(Opening opening) {
      this.opening = opening;
    }
  }
}
