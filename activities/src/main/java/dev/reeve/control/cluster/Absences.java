package dev.reeve.control.cluster;

import dev.reeve.agent.turn.TurnDriver;
import dev.reeve.record.journal.Fenced;
import dev.reeve.record.session.Claims;
import dev.reeve.record.session.SessionId;
import dev.reeve.workflows.session.Progress;

/** Parks the turns that no host can run, so that their sessions say what they wait for. */
public record Absences(Claims claims, TurnDriver driver) {
  public Progress park(SessionId id, String reason) throws InterruptedException {
    try {
      return switch (claims.claim(id)) {
        case Claims.Offer.Nothing nothing -> nothing.because();
        // The lost host's head start has a lease, which ends before the host counts as lost.
        case Claims.Offer.Elsewhere _ -> Progress.MORE;
        case Claims.Offer.Held(var held) ->
            held.stopping() ? driver.closeStopped(held) : driver.putOff(held, reason);
      };
    } catch (Fenced _) {
      return Progress.MORE;
    }
  }
}
