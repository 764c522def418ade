package dev.reeve.control.reconcile;

import dev.reeve.agent.turn.TurnStarts;
import dev.reeve.base.failure.Failure;
import dev.reeve.control.conversation.Stops;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Sessions;
import dev.reeve.workflows.session.Glance;
import dev.reeve.workflows.session.Progress;
import dev.reeve.workflows.session.SessionActivities;
import dev.reeve.workflows.session.SignalledDecision;
import dev.reeve.workflows.session.Standing;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.activity.ActivityInfo;
import io.temporal.client.ActivityCompletionException;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The session workflow's activities. */
public final class SessionTasks implements SessionActivities {
  private static final Logger log = LoggerFactory.getLogger(SessionTasks.class);

  private final HeartbeatPace pace = new HeartbeatPace();
  private final TurnStarts turns;
  private final Sessions sessions;
  private final Stops stops;
  private final Wakes wakes;
  private final Executions executions;
  private final SignalledDecisions decisions;

  public SessionTasks(
      TurnStarts turns,
      Sessions sessions,
      Stops stops,
      Wakes wakes,
      Executions executions,
      SignalledDecisions decisions) {
    this.turns = turns;
    this.sessions = sessions;
    this.stops = stops;
    this.wakes = wakes;
    this.executions = executions;
    this.decisions = decisions;
  }

  @Override
  public Glance glance(String sessionId, Duration wait) {
    var id = new SessionId(sessionId);
    return guarded(
        id.owner(), Glance.IDLE, () -> turns.glance(id, wait, () -> wakes.announceOver(id)));
  }

  @Override
  public Standing runTurn(String sessionId) {
    var id = new SessionId(sessionId);
    ActivityExecutionContext activity = Activity.getExecutionContext();
    Duration timeout = activity.getInfo().getHeartbeatTimeout();
    Duration interval = timeout.dividedBy(HeartbeatPace.OFFERS);
    HeartbeatPace.Pulse pulse = pace.open(timeout);
    var unlisted = new AtomicBoolean(!turns.hasOutlastedGlance(id));
    Runnable heartbeat =
        () -> {
          if (pulse.isDue()) {
            activity.heartbeat(null);
          }
          if (unlisted.getAndSet(false)) {
            Thread.startVirtualThread(() -> wakes.announceBusy(id));
          }
        };
    try (pulse) {
      requireCurrent(activity, interval);
      return guarded(
          id.owner(),
          Standing.of(Progress.IDLE),
          () -> standing(id, turns.run(id, interval, heartbeat)));
    } catch (ActivityCompletionException givenUp) {
      // A terminated run runs no code, and one that was reset may not know of this turn.
      var _ =
          guarded(
              id.owner(),
              false,
              () -> {
                wakes.wake(id);
                return true;
              });
      throw givenUp;
    }
  }

  @Override
  public void stopTurn(String sessionId) {
    var id = new SessionId(sessionId);
    ActivityExecutionContext activity = Activity.getExecutionContext();
    requireCurrent(activity, Duration.ofSeconds(1));
    String run = Objects.requireNonNull(activity.getInfo().getWorkflowRunId());
    var _ =
        guarded(
            id.owner(), false, () -> executions.wasAskedToStop(id, run) && stops.endTurn(id, null));
  }

  @Override
  public String decide(String sessionId, SignalledDecision decision) {
    var id = new SessionId(sessionId);
    ActivityInfo activity = Activity.getExecutionContext().getInfo();
    String use = activity.getWorkflowRunId() + "/" + activity.getActivityId();
    return guarded(id.owner(), "session_not_found", () -> decisions.apply(id, decision, use));
  }

  private Standing standing(SessionId id, Progress progress) {
    if (progress != Progress.PARKED) {
      return Standing.of(progress);
    }
    Session session = sessions.get(id);
    return new Standing(progress, session.approvalId(), session.waitingUntil());
  }

  /**
   * A task that sat in a frozen worker may have timed out, and would then undo its retry's work.
   */
  private static void requireCurrent(ActivityExecutionContext activity, Duration trustedFor) {
    if (Instant.ofEpochMilli(activity.getInfo().getStartedTimestamp())
        .plus(trustedFor)
        .isBefore(Instant.now())) {
      activity.heartbeat(null);
    }
  }

  /** Temporal keeps failures in clear, so their text goes to the log alone. */
  public static <T> T guarded(String owner, T ifGone, Callable<T> work) {
    try {
      return work.call();
    } catch (ActivityCompletionException e) {
      throw e;
    } catch (Exception e) {
      if (e instanceof Failure failure && failure.kind() == Failure.Kind.NOT_FOUND) {
        return ifGone;
      }
      if (e instanceof Failure expected) {
        throw ApplicationFailure.newBuilder()
            .setMessage("The turn will be tried again.")
            .setType(expected.code())
            .setCategory(ApplicationErrorCategory.BENIGN)
            .build();
      }
      log.warn("{} was interrupted by a failure, and will go on from its journal", owner, e);
      throw ApplicationFailure.newFailure(
          "The worker's log has the cause.", e.getClass().getSimpleName());
    }
  }
}
