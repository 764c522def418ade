package dev.reeve.agent.turn;

import dev.reeve.base.log.LogContext;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.budget.Pause;
import dev.reeve.record.journal.Claim;
import dev.reeve.record.journal.Fenced;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Topics;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.record.session.Inbox;
import dev.reeve.workflows.session.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The turns that this process runs. */
public class RunningTurns {
  /** A turn mostly waits for its model, on a virtual thread. */
  public static final int MOST = 4_000;

  private final TurnDriver driver;
  private final Inbox inbox;
  private final Pause pause;
  private final Journal journal;
  private final Bus bus;
  private final Map<Claim, RunningTurn> running = new ConcurrentHashMap<>();
  private volatile boolean draining;

  public RunningTurns(TurnDriver driver, Inbox inbox, Pause pause, Journal journal, Bus bus) {
    this.driver = driver;
    this.inbox = inbox;
    this.pause = pause;
    this.journal = journal;
    this.bus = bus;
  }

  boolean isDraining() {
    return draining;
  }

  int count() {
    return running.size();
  }

  boolean hasRoom() {
    return !draining && running.size() < MOST;
  }

  /** The backstop for a stop or a takeover whose notice was lost. */
  public void abandonSuperseded() {
    if (!running.isEmpty()) {
      journal.superseded(List.copyOf(running.keySet())).stream()
          .map(running::get)
          .filter(Objects::nonNull)
          .forEach(RunningTurn::abandon);
    }
  }

  /**
   * Lets each turn finish its step within the grace period, then cuts off the rest. Others take
   * them over.
   */
  public void drain(Duration grace) {
    draining = true;
    long deadline = System.nanoTime() + grace.toNanos();
    running.values().forEach(turn -> turn.join(Duration.ofNanos(deadline - System.nanoTime())));
    running.values().forEach(RunningTurn::abandon);
    running.values().forEach(turn -> turn.join(Duration.ofSeconds(2)));
  }

  /**
   * Runs on the turn's own thread.
   *
   * @param ifUnfinished runs if the turn neither ended nor parked, and a drain waits for it
   */
  Progress drive(RunningTurn turn, Runnable ifUnfinished) {
    LogContext.enter(turn.claim().owner());
    running.put(turn.claim(), turn);
    Progress progress = Progress.MORE;
    try (var _ = bus.subscribe(Topics.claimed(turn.claim().owner()), turn::abandonIfLater)) {
      HeldTurn held = turn.held();
      progress = held.stopping() ? driver.closeStopped(held) : driveWith(turn, driver.open(held));
      return progress;
    } catch (Fenced | InterruptedException _) {
      return progress;
    } finally {
      if (progress == Progress.MORE) {
        ifUnfinished.run();
      }
      running.remove(turn.claim());
    }
  }

  private Progress driveWith(RunningTurn turn, JournalWriter writer) throws InterruptedException {
    turn.writesWith(writer);
    var steering =
        new LiveSteering(
            inbox, pause, turn.held(), writer, () -> turn.isAbandoned() || draining, this::count);
    try (var _ = bus.subscribe(Topics.steered(writer.owner()), _ -> steering.expectMessages())) {
      return driver.drive(turn.held(), writer, steering);
    } catch (InterruptedException | RuntimeException e) {
      // What is known goes into the journal, if the claim still holds, for the next holder.
      var _ = Thread.interrupted();
      writer.commit();
      if (!steering.isAbandoned()) {
        throw e;
      }
      return Progress.MORE;
    } finally {
      writer.witness().left();
    }
  }
}
