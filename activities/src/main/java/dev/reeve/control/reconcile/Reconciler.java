package dev.reeve.control.reconcile;

import dev.reeve.control.reconcile.Executions.Fate;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Turns;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds open turns that have no workflow. The listing only names candidates: nothing is done to a
 * session unless Describe confirms that it is an orphan.
 */
public final class Reconciler {
  private static final Logger log = LoggerFactory.getLogger(Reconciler.class);

  /** Each sweep goes on where the last one stopped, so its cost does not grow with the sessions. */
  private static final int SESSIONS_PER_SWEEP = 100;

  /** For a slow index, and for clocks that differ. The round finds what this misses. */
  private static final Duration LOOK_BACK = Duration.ofMinutes(1);

  /**
   * A turn that has just moved has a workflow. One that nobody has taken yet is for {@link Wakes}.
   */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Turns turns;
  private final Executions executions;
  private final Wakes wakes;
  private long position;
  private Instant sweptAt = Instant.now();

  public Reconciler(Turns turns, Executions executions, Wakes wakes) {
    this.turns = turns;
    this.executions = executions;
    this.wakes = wakes;
  }

  /** For one thread at a time. */
  public void sweep() {
    boolean fromStart = position == 0;
    List<Turns.Open> open = turns.openAndQuietFor(GRACE, position, SESSIONS_PER_SWEEP);
    position = open.size() < SESSIONS_PER_SWEEP ? 0 : open.getLast().position();
    Instant began = Instant.now();
    Set<SessionId> candidates = new LinkedHashSet<>();
    if (!fromStart || position != 0) {
      // One page is not all, and an operator must not have to wait for the round.
      var ended = executions.listedAsEndedSince(sweptAt.minus(LOOK_BACK));
      candidates.addAll(turns.openAndQuietFor(GRACE, ended));
    }
    if (!open.isEmpty()) {
      List<SessionId> page = open.stream().map(Turns.Open::session).toList();
      Set<SessionId> running = executions.listedAsRunning(page);
      page.stream().filter(id -> !running.contains(id)).forEach(candidates::add);
    }
    sweptAt = began;
    for (SessionId id : candidates) {
      if (!Thread.currentThread().isInterrupted()) {
        confirm(id);
      }
    }
  }

  private void confirm(SessionId id) {
    try {
      Fate fate = executions.fate(id.owner());
      if (!(fate instanceof Fate.Running)) {
        log.info(
            fate instanceof Fate.Ended
                ? "An operator ended the workflow of {}, so its turn is stopped"
                : "{} has a turn but no workflow, so one is started",
            id.owner());
        wakes.recover(id, fate);
      }
    } catch (RuntimeException e) {
      log.warn("{} could not be checked, and a sweep will try again: {}", id.owner(), e.toString());
    }
  }
}
