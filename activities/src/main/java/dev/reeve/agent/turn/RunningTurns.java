package dev.reeve.agent.turn;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.budget.Pause;
import dev.reeve.record.journal.Claim;
import dev.reeve.record.journal.Fenced;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Topics;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.record.session.Inbox;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Turns;
import dev.reeve.workflows.session.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The turns that this process runs, each on a thread that is interrupted as soon as its claim is
 * over.
 */
public final class RunningTurns {
  private final Turns turns;
  private final TurnDriver driver;
  private final Inbox inbox;
  private final Pause pause;
  private final Journal journal;
  private final Bus bus;
  private final Map<Claim, Run> running = new ConcurrentHashMap<>();
  private volatile boolean draining;

  public RunningTurns(
      Turns turns, TurnDriver driver, Inbox inbox, Pause pause, Journal journal, Bus bus) {
    this.turns = turns;
    this.driver = driver;
    this.inbox = inbox;
    this.pause = pause;
    this.journal = journal;
    this.bus = bus;
  }

  /**
   * Runs the session's turn until it ends or parks.
   *
   * @param heartbeat called at every interval, whatever the turn is doing. If it throws, the turn
   *     is given up
   */
  public Progress run(SessionId id, Duration interval, Runnable heartbeat) {
    if (draining) {
      throw shuttingDown();
    }
    return switch (turns.claim(id)) {
      case Turns.Offer.Nothing nothing -> nothing.because();
      case Turns.Offer.Held held -> new Run(held.turn()).await(interval, heartbeat);
    };
  }

  /** The backstop for a stop or a takeover whose notice was lost. */
  public void abandonSuperseded() {
    if (!running.isEmpty()) {
      journal.superseded(List.copyOf(running.keySet())).stream()
          .map(running::get)
          .filter(Objects::nonNull)
          .forEach(Run::abandon);
    }
  }

  /**
   * Lets each turn finish its step within the grace period, then cuts off the rest. Others take
   * them over.
   */
  public void drain(Duration grace) {
    draining = true;
    long deadline = System.nanoTime() + grace.toNanos();
    running
        .values()
        .forEach(run ->
            Uninterruptibles.joinUninterruptibly(
                run.thread, Duration.ofNanos(deadline - System.nanoTime())));
    running.values().forEach(Run::abandon);
    running
        .values()
        .forEach(run -> Uninterruptibles.joinUninterruptibly(run.thread, Duration.ofSeconds(2)));
  }

  private static Failure shuttingDown() {
    return Failure.unavailable(
        "shutting_down", "This worker is shutting down, and another will take the turn.");
  }

  private final class Run {
    private final HeldTurn held;
    private final FutureTask<Progress> result = new FutureTask<>(this::drive);
    private final Thread thread;
    private volatile boolean abandoned;

    Run(HeldTurn held) {
      this.held = held;
      thread = Thread.ofVirtual().name(held.claim().owner()).unstarted(result);
    }

    Progress await(Duration interval, Runnable heartbeat) {
      thread.start();
      running.put(held.claim(), this);
      try (var _ = bus.subscribe(Topics.claimed(held.claim().owner()), this::abandonIfLater)) {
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
        running.remove(held.claim());
      }
    }

    void abandon() {
      abandoned = true;
      thread.interrupt();
    }

    private void abandonIfLater(String epoch) {
      if (Long.parseLong(epoch) > held.claim().epoch()) {
        abandon();
      }
    }

    private Progress drive() {
      try {
        return held.stopping() ? driver.closeStopped(held) : driveWith(driver.open(held));
      } catch (Fenced | InterruptedException _) {
        return Progress.MORE;
      }
    }

    private Progress driveWith(JournalWriter writer) throws InterruptedException {
      var steering = new LiveSteering(inbox, pause, held, writer, () -> abandoned || draining);
      try (var _ = bus.subscribe(Topics.steered(writer.owner()), _ -> steering.expectMessages())) {
        return driver.drive(held, writer, steering);
      } catch (InterruptedException | RuntimeException e) {
        // What is known goes into the journal, if the claim still holds, for the next holder.
        var _ = Thread.interrupted();
        writer.commit();
        if (!steering.isAbandoned()) {
          throw e;
        }
        return Progress.MORE;
      }
    }
  }
}
