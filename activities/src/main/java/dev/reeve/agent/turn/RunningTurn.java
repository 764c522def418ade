package dev.reeve.agent.turn;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.journal.Claim;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.workflows.session.Progress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One claim's work, on a thread that is interrupted as soon as the claim is over. */
final class RunningTurn {
  private final HeldTurn held;
  private final FutureTask<Progress> result;
  private final Thread thread;
  private final AtomicBoolean watched = new AtomicBoolean();
  private volatile boolean abandoned;
  private volatile boolean outlastedGlance;
  private volatile boolean awaited;
  private volatile @Nullable JournalWriter writer;

  RunningTurn(HeldTurn held, Function<RunningTurn, Progress> work) {
    this.held = held;
    result = new FutureTask<>(() -> work.apply(this));
    thread = Thread.ofVirtual().name(held.claim().owner()).unstarted(result);
  }

  static Failure shuttingDown() {
    return Failure.unavailable(
        "shutting_down", "This worker is shutting down, and another will take the turn.");
  }

  HeldTurn held() {
    return held;
  }

  Claim claim() {
    return held.claim();
  }

  RunningTurn start() {
    thread.start();
    return this;
  }

  /** For the activity that vouches for it. It is given up if the heartbeat throws. */
  Progress await(Duration interval, Runnable heartbeat) {
    awaited = true;
    try {
      if (isOlderThan(interval)) {
        heartbeat.run();
      }
      while (true) {
        try {
          return result.get(interval.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException _) {
          heartbeat.run();
        }
      }
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw shuttingDown();
    } finally {
      abandon();
    }
  }

  boolean isOlderThan(Duration age) {
    return System.nanoTime() - claim().issuedAtNanos() > age.toNanos();
  }

  boolean isAwaited() {
    return awaited;
  }

  /** Only the first glance waits, since a workflow hears no signal meanwhile. */
  boolean outlastsGlance(Duration time) {
    if (!outlastedGlance) {
      join(time);
    }
    outlastedGlance = !result.isDone();
    return outlastedGlance;
  }

  boolean hasOutlastedGlance() {
    return outlastedGlance;
  }

  /** Runs the action once, however many glances ask for it. */
  void whenOver(Runnable action) {
    if (!watched.getAndSet(true)) {
      Thread.startVirtualThread(() -> {
        Uninterruptibles.joinUninterruptibly(thread);
        action.run();
      });
    }
  }

  void join(Duration atMost) {
    Uninterruptibles.joinUninterruptibly(thread, atMost);
  }

  void writesWith(JournalWriter writer) {
    this.writer = writer;
  }

  void abandon() {
    abandoned = true;
    // An interrupt would lose the last commit's reply, and the notices that follow it.
    JournalWriter open = writer;
    if (open == null || !open.isReleasing()) {
      thread.interrupt();
    }
  }

  void abandonIfLater(String epoch) {
    if (Long.parseLong(epoch) > claim().epoch()) {
      abandon();
    }
  }

  boolean isAbandoned() {
    return abandoned;
  }
}
