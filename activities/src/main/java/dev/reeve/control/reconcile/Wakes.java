package dev.reeve.control.reconcile;

import dev.reeve.agent.turn.TurnStarts;
import dev.reeve.control.conversation.Stops;
import dev.reeve.control.reconcile.Executions.Fate;
import dev.reeve.record.session.Inbox;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.SessionLabel;
import dev.reeve.record.session.SessionWorkflows;
import dev.reeve.record.session.Sessions;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wakes sessions on Reeve's own account. Only a person's message restarts a workflow that an
 * operator ended.
 */
public final class Wakes {
  private static final Logger log = LoggerFactory.getLogger(Wakes.class);
  private static final Duration FIRST_WAKE_GRACE = Duration.ofSeconds(1);
  private static final int AT_ONCE = 8;

  private final SessionWorkflows workflows;
  private final Executions executions;
  private final Sessions sessions;
  private final Inbox inbox;
  private final Stops stops;
  private final TurnStarts starts;

  public Wakes(
      SessionWorkflows workflows,
      Executions executions,
      Sessions sessions,
      Inbox inbox,
      Stops stops,
      TurnStarts starts) {
    this.starts = starts;
    this.workflows = workflows;
    this.executions = executions;
    this.sessions = sessions;
    this.inbox = inbox;
    this.stops = stops;
  }

  public void wake(SessionId id) {
    if (!workflows.wake(id)) {
      recover(id, executions.fate(id.owner()));
    }
  }

  /** The same for a turn that may be due. It goes on at once if its workflow is known to run. */
  public void wakeDue(SessionId id) {
    if (starts.givesHeadStarts() && executions.fate(id.owner()) instanceof Fate.Running) {
      starts.beside(id, () -> wake(id));
    } else {
      wake(id);
    }
  }

  /** Wakes the sessions whose stored messages nobody took. */
  public void sweep() {
    sessions.unclaimedFor(FIRST_WAKE_GRACE).forEach(this::wakeDue);
  }

  /** Has the turns go on whose workers have fallen silent, where no activity will time out. */
  public void sweepLeases() {
    try (var wakes = Executors.newFixedThreadPool(AT_ONCE, Thread.ofVirtual().factory())) {
      starts.lapsedElsewhere().forEach(id -> wakes.execute(() -> attempt(id, this::wakeDue)));
    }
  }

  void announceOver(SessionId id) {
    attempt(id, this::wake);
  }

  private static void attempt(SessionId id, Consumer<SessionId> wake) {
    try {
      wake.accept(id);
    } catch (RuntimeException e) {
      log.warn("{} could not be woken. A sweep will do that: {}", id.owner(), e.toString());
    }
  }

  void announceBusy(SessionId id) {
    workflows.busy(id);
  }

  /** Stops the turns from before an operator ended the workflow, and has any other turn run. */
  void recover(SessionId id, Fate fate) {
    if (fate instanceof Fate.Ended(Instant at)) {
      stopTurnsFromBefore(id, at);
    }
    Session session = sessions.get(id);
    if (session.status() != Session.Status.IDLE) {
      workflows.wakeOrStart(SessionLabel.of(session));
    }
  }

  private void stopTurnsFromBefore(SessionId id, Instant time) {
    try {
      Optional<Integer> turn = inbox.openTurnFromBefore(id, time);
      while (turn.isPresent()) {
        var _ = stops.endTurn(id, turn.get());
        turn = inbox.openTurnFromBefore(id, time);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while stopping " + id.owner(), e);
    }
  }
}
