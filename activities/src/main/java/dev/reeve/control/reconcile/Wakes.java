package dev.reeve.control.reconcile;

import dev.reeve.control.conversation.Stops;
import dev.reeve.record.session.Inbox;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.SessionWorkflows;
import dev.reeve.record.session.Sessions;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Wakes sessions on Reeve's own account. Only a person's message restarts a workflow that an
 * operator ended.
 */
public final class Wakes {
  private static final Duration FIRST_WAKE_GRACE = Duration.ofSeconds(1);

  private static final Duration LISTING_LAG = Duration.ofHours(1);

  private final SessionWorkflows workflows;
  private final Sessions sessions;
  private final Inbox inbox;
  private final Stops stops;
  private volatile Instant listedUpTo = Instant.EPOCH.plus(LISTING_LAG);

  public Wakes(SessionWorkflows workflows, Sessions sessions, Inbox inbox, Stops stops) {
    this.workflows = workflows;
    this.sessions = sessions;
    this.inbox = inbox;
    this.stops = stops;
  }

  public void wake(SessionId id) {
    if (!workflows.wake(id)
        && (!stopWhatAnOperatorEnded(id) || sessions.get(id).status() != Session.Status.IDLE)) {
      workflows.wakeOrStart(id);
    }
  }

  /** Wakes the sessions whose stored messages nobody took. */
  public void sweep() {
    sessions.unclaimedFor(FIRST_WAKE_GRACE).forEach(this::wake);
  }

  /**
   * A terminated workflow runs no code, and Temporal soon forgets it, so its session is settled
   * from here.
   */
  public void sweepEnded() {
    Instant began = Instant.now();
    workflows
        .listedAsEndedSince(listedUpTo.minus(LISTING_LAG))
        .forEach(
            (id, at) -> {
              if (inbox.openTurnFromBefore(id, at).isPresent()) {
                var _ = stopWhatAnOperatorEnded(id);
              }
            });
    listedUpTo = began;
  }

  /**
   * If Describe says that an operator ended the workflow, stops the turns from before then and
   * returns true.
   */
  public boolean stopWhatAnOperatorEnded(SessionId id) {
    Optional<Instant> ended = workflows.endedByOperator(id);
    try {
      Optional<Integer> turn = ended.flatMap(at -> inbox.openTurnFromBefore(id, at));
      while (turn.isPresent()) {
        var _ = stops.endTurn(id, turn.get());
        turn = ended.flatMap(at -> inbox.openTurnFromBefore(id, at));
      }
      return ended.isPresent();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while stopping " + id.owner(), e);
    }
  }
}
