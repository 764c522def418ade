package dev.reeve.agent.turn;

import com.google.common.base.Stopwatch;
import dev.reeve.base.config.Config;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.journal.Topics;
import dev.reeve.record.session.Claims;
import dev.reeve.record.session.SessionId;
import dev.reeve.workflows.session.Glance;
import dev.reeve.workflows.session.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The two ways in which a turn comes to run here: an activity claims it, or it gets a head start on
 * its workflow, whose activity then adopts it. In a crowd it keeps its lease instead, since one
 * statement renews them all, while each heartbeat is a write in Temporal.
 */
public final class TurnStarts {
  private static final Logger log = LoggerFactory.getLogger(TurnStarts.class);

  /** A lease is renewed this many times in its length. */
  public static final int RENEWALS = 5;

  /** Turns get no further ahead of Temporal than this, so its backlog cannot grow unseen. */
  private static final int MOST_UNANNOUNCED = 32;

  private static final Duration LOOK_EVERY = Duration.ofMillis(500);

  private final Claims claims;
  private final RunningTurns running;
  private final Bus bus;
  private final Duration lease;
  private final int mostHeartbeating;
  private final Predicate<SessionId> mayRunHere;
  private final Map<SessionId, RunningTurn> ahead = new ConcurrentHashMap<>();
  private final Semaphore unannounced = new Semaphore(MOST_UNANNOUNCED, true);
  private final Stopwatch sinceLookForLapses = Stopwatch.createUnstarted();
  private volatile boolean working;

  public TurnStarts(
      Claims claims,
      RunningTurns running,
      Bus bus,
      Config.Timing timing,
      Predicate<SessionId> mayRunHere) {
    this.mayRunHere = mayRunHere;
    this.claims = claims;
    this.running = running;
    this.bus = bus;
    lease = timing.heartbeatTimeout();
    mostHeartbeating = timing.heartbeatingTurns();
  }

  /** From now on this process is a worker. Others only wake workflows. */
  public void allowHeadStarts() {
    working = true;
  }

  /** Whether {@link #beside} would try to begin a turn. */
  public boolean givesHeadStarts() {
    return working && running.hasRoom();
  }

  /** Begins the session's turn if it is due and nobody has it, and then wakes its workflow. */
  public void beside(SessionId id, Runnable wake) {
    unannounced.acquireUninterruptibly();
    try {
      tryHeadStart(id);
      wake.run();
    } finally {
      unannounced.release();
    }
  }

  /**
   * For a workflow: waits up to this long for a head start here.
   *
   * @param wake runs when a turn that is left to its lease has ended, parked or been given up
   */
  public Glance glance(SessionId id, Duration time, Runnable wake) {
    if (isCrowded() && !ahead.containsKey(id)) {
      tryHeadStart(id);
    }
    RunningTurn here = ahead.get(id);
    if (here == null || !here.outlastsGlance(time)) {
      // One that is just over knows nothing of a message that another process has stored since.
      return claims.glance(id);
    }
    if (isCrowded() && claims.leaveToLease(id, here.claim())) {
      here.whenOver(wake);
      return Glance.LEASED;
    }
    return Glance.RUNNING;
  }

  /** Whether its workflow knows from a glance that the session's turn takes a while. */
  public boolean hasOutlastedGlance(SessionId id) {
    RunningTurn here = ahead.get(id);
    return here != null && here.hasOutlastedGlance();
  }

  /**
   * For an activity: sees the session's turn through until it ends or parks.
   *
   * @param heartbeat called at every interval, whatever the turn is doing. If it throws, the turn
   *     is given up
   */
  public Progress run(SessionId id, Duration interval, Runnable heartbeat)
      throws InterruptedException {
    var released = new Semaphore(0);
    try (var _ = bus.subscribe(Topics.released(id.owner()), _ -> released.release())) {
      while (!running.isDraining()) {
        RunningTurn here = ahead.get(id);
        if (here != null && claims.adopt(id, here.claim())) {
          Progress progress = here.await(interval, heartbeat);
          if (progress != Progress.PARKED) {
            return progress;
          }
          // It began before this activity, so it may have looked before the wake's cause was
          // stored.
          continue;
        }
        switch (claims.claim(id)) {
          case Claims.Offer.Nothing(Progress because) -> {
            return because;
          }
          case Claims.Offer.Held(var held) -> {
            return new RunningTurn(held, turn -> running.drive(turn, () -> {}))
                .start()
                .await(interval, heartbeat);
          }
          case Claims.Offer.Elsewhere _ -> {
            var _ = released.tryAcquire(LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
            heartbeat.run();
          }
        }
      }
    }
    throw RunningTurn.shuttingDown();
  }

  /** Keeps up the leases of head starts that no activity here has adopted. */
  public void renewLeases() {
    claims.renew(
        ahead.values().stream()
            .filter(turn -> !turn.isAwaited() && turn.isOlderThan(lease.dividedBy(RENEWALS)))
            .map(RunningTurn::claim)
            .toList(),
        lease);
  }

  /**
   * For one thread at a time: the sessions whose lease has run out. This process's own are about to
   * be renewed, and so are everyone's if PostgreSQL has been away.
   */
  public List<SessionId> lapsedElsewhere() {
    List<SessionId> lapsed = claims.lapsed();
    boolean wasAway = sinceLookForLapses.elapsed().compareTo(lease.dividedBy(2)) > 0;
    sinceLookForLapses.reset().start();
    return wasAway ? List.of() : lapsed.stream().filter(id -> !ahead.containsKey(id)).toList();
  }

  private boolean isCrowded() {
    return running.count() > mostHeartbeating;
  }

  /** Whatever keeps a turn from starting here must not cost it, or those after it, their wake. */
  private void tryHeadStart(SessionId id) {
    try {
      if (givesHeadStarts() && mayRunHere.test(id)) {
        claims.claimAhead(id, lease).ifPresent(held -> begin(new RunningTurn(held, this::lead)));
      }
    } catch (RuntimeException e) {
      log.debug("{} gets no head start: {}", id.owner(), e.toString());
    }
  }

  private void begin(RunningTurn turn) {
    ahead.put(turn.held().session(), turn);
    var _ = turn.start();
  }

  private Progress lead(RunningTurn turn) {
    try {
      return running.drive(turn, () -> giveUpLease(turn));
    } catch (RuntimeException e) {
      if (!turn.isAwaited()) {
        log.warn("{} was interrupted, and will go on from its journal", turn.claim().owner(), e);
      }
      throw e;
    } finally {
      ahead.remove(turn.held().session(), turn);
    }
  }

  private void giveUpLease(RunningTurn turn) {
    var _ = Thread.interrupted();
    try {
      claims.renew(List.of(turn.claim()), Duration.ZERO);
    } catch (RuntimeException e) {
      log.debug("The lease on {} is left to run out: {}", turn.claim().owner(), e.toString());
    }
  }
}
