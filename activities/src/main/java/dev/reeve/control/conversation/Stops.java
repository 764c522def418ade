package dev.reeve.control.conversation;

import dev.reeve.agent.turn.TurnDriver;
import dev.reeve.record.journal.Fenced;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.SessionWorkflows;
import dev.reeve.record.session.Turns;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends turns. A stop is stored first, and needs neither Temporal nor a live worker. */
public final class Stops {
  /** The other hosts of a cluster. */
  public interface Elsewhere {
    /** Whether one of them has the session, and has closed this turn. */
    boolean closes(SessionId id, int turn) throws InterruptedException;
  }

  private static final Logger log = LoggerFactory.getLogger(Stops.class);
  private static final Duration LOOK_EVERY = Duration.ofMillis(20);
  private static final int LOOKS = 250;

  private final Turns turns;
  private final TurnDriver driver;
  private final Journal journal;
  private final SessionWorkflows workflows;
  private final Elsewhere elsewhere;

  public Stops(
      Turns turns,
      TurnDriver driver,
      Journal journal,
      SessionWorkflows workflows,
      Elsewhere elsewhere) {
    this.turns = turns;
    this.driver = driver;
    this.journal = journal;
    this.workflows = workflows;
    this.elsewhere = elsewhere;
  }

  /**
   * Ends the current turn, unless it is not the one named, and lets the workflow move on to a
   * buffered one.
   */
  public void stop(SessionId id, @Nullable Integer onlyTurn) throws InterruptedException {
    if (endTurn(id, onlyTurn)) {
      Thread.startVirtualThread(() -> wake(id));
    }
  }

  /** Returns whether there was a turn to end. */
  public boolean endTurn(SessionId id, @Nullable Integer onlyTurn) throws InterruptedException {
    Optional<HeldTurn> held = turns.stop(id, onlyTurn);
    if (held.isEmpty()) {
      return false;
    }
    try {
      if (!elsewhere.closes(id, held.get().number())) {
        var _ = driver.closeStopped(held.get());
      }
    } catch (Fenced _) {
      // A worker saw the stop first and is closing the turn.
      for (int look = 0;
          look < LOOKS && journal.ending(id.owner(), held.get().number()).isEmpty();
          look++) {
        Thread.sleep(LOOK_EVERY);
      }
    }
    return true;
  }

  private void wake(SessionId id) {
    try {
      var _ = workflows.wake(id);
    } catch (RuntimeException e) {
      log.warn("{} is stopped, but its workflow could not be told: {}", id.owner(), e.toString());
    }
  }
}
