package dev.reeve.workflows.session;

import io.temporal.activity.ActivityInterface;
import java.time.Duration;

/** All are safe to repeat: each starts from what PostgreSQL holds. */
@ActivityInterface
public interface SessionActivities {
  /** Waits up to this long for a head start in this worker. */
  Glance glance(String sessionId, Duration wait);

  /** Runs the session's current turn, if it can run, until it ends or parks. */
  Standing runTurn(String sessionId);

  void stopTurn(String sessionId);

  /** Returns the card's new status, or the code of the reason why nothing was done. */
  String decide(String sessionId, SignalledDecision decision);
}
