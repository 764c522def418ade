package dev.reeve.control.reconcile;

import dev.reeve.control.conversation.Stops;
import dev.reeve.record.session.Inbox;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.SessionWorkflows;
import dev.reeve.record.session.Sessions;
import java.time.Duration;

/**
 * Wakes sessions on Reeve's own account. Only a person's message restarts a workflow that an
 * operator ended.
 */
public final class Wakes {
  private static final Duration FIRST_WAKE_GRACE = Duration.ofSeconds(1);

  private final SessionWorkflows workflows;
  private final Sessions sessions;
  private final Inbox inbox;
  private final Stops stops;

  public Wakes(SessionWorkflows workflows, Sessions sessions, Inbox inbox, Stops stops) {
    this.workflows = workflows;
    this.sessions = sessions;
    this.inbox = inbox;
    this.stops = stops;
  }

  public void wake(SessionId id) {
    if (!workflows.wake(id) && !stopIfEndedByOperator(id)) {
      workflows.wakeOrStart(id);
    }
  }

  /** Wakes the sessions whose stored messages nobody took. */
  public void sweep() {
    sessions.unclaimedFor(FIRST_WAKE_GRACE).forEach(this::wake);
  }

  /**
   * Settles the session as stopped if its workflow was terminated or cancelled. Returns whether it
   * was.
   */
  public boolean stopIfEndedByOperator(SessionId id) {
    boolean ended =
        workflows.endedByOperator(id).filter(at -> !inbox.hasMessageSince(id, at)).isPresent();
    try {
      if (ended) {
        var _ = stops.endTurn(id);
      }
      return ended;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while stopping " + id.owner(), e);
    }
  }
}
