package dev.reeve.workflows.session;

import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.activity.LocalActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInit;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Runs one turn at a time, and between turns or during a pause waits for a signal. */
public final class SessionWorkflowImpl implements SessionWorkflow {
  /** Budgets bound a turn, and heartbeats notice a dead one. */
  private static final Duration LONGEST_TURN = Duration.ofDays(365);

  /** A worker whose clock is behind Temporal's would otherwise be asked again without a pause. */
  private static final Duration SHORTEST_REST = Duration.ofMillis(200);

  /** In case the wake after a leased turn is lost, and leaves nothing that a sweep would find. */
  private static final Duration LONGEST_UNWATCHED = Duration.ofMinutes(10);

  private static final RetryOptions UNTIL_IT_WORKS =
      RetryOptions.newBuilder()
          .setInitialInterval(Duration.ofMillis(200))
          .setMaximumInterval(Duration.ofSeconds(5))
          .build();

  private final SessionStart start;
  private final HostQueue<SessionActivities> turns;
  private final SessionActivities requests;
  private final SessionActivities glances;
  private final Display display;
  private final Queue<SignalledDecision> decisions = new ArrayDeque<>();
  private boolean woken;
  private boolean stopRequested;

  @WorkflowInit
  public SessionWorkflowImpl(SessionStart start) {
    this.start = start;
    this.turns =
        new HostQueue<>(
            SessionActivities.class,
            ActivityOptions.newBuilder()
                .setStartToCloseTimeout(LONGEST_TURN)
                .setHeartbeatTimeout(start.heartbeatTimeout())
                .setCancellationType(ActivityCancellationType.TRY_CANCEL)
                .setRetryOptions(UNTIL_IT_WORKS)
                .build());
    this.display = new Display(start.sessionId());
    this.glances =
        Workflow.newLocalActivityStub(
            SessionActivities.class,
            LocalActivityOptions.newBuilder()
                .setStartToCloseTimeout(Duration.ofMinutes(1))
                .setRetryOptions(UNTIL_IT_WORKS)
                .build());
    this.requests =
        Workflow.newActivityStub(
            SessionActivities.class,
            ActivityOptions.newBuilder()
                .setStartToCloseTimeout(Duration.ofMinutes(1))
                .setRetryOptions(UNTIL_IT_WORKS)
                .build());
  }

  @Override
  public void run(SessionStart unused) {
    try {
      while (awaitWork(runTurn())) {
        if (Workflow.getInfo().isContinueAsNewSuggested()) {
          serveRequests();
          // The new run begins by looking at the session, so it needs no wake carried over.
          Workflow.continueAsNew(start);
        }
      }
    } catch (CanceledFailure | ActivityFailure cancelled) {
      // The stop fences the turn off, so there is no need to wait for its activity.
      Workflow.newDetachedCancellationScope(() -> requests.stopTurn(start.sessionId())).run();
      display.idle();
      throw cancelled;
    }
  }

  @Override
  public void wake() {
    woken = true;
  }

  @Override
  public void stop() {
    stopRequested = true;
  }

  @Override
  public void decide(@Nullable SignalledDecision decision) {
    if (decision != null) {
      decisions.add(decision);
    }
  }

  @Override
  public void busy() {
    display.index();
  }

  @Override
  public SessionStatus status() {
    return display.status();
  }

  private Standing runTurn() {
    serveRequests();
    woken = false;
    display.running();
    // A local activity spares a short turn two thirds of Temporal's writes.
    Glance glance =
        start.glance() == null ? Glance.DUE : glances.glance(start.sessionId(), start.glance());
    if (glance.standing() != null) {
      return glance.standing();
    }
    if (glance.running()) {
      display.index();
    }
    if (glance.leased()) {
      awaitSignal(LONGEST_UNWATCHED, "The turn runs under its worker's lease");
      return Standing.of(Progress.MORE);
    }
    Promise<Standing> turn = Async.function(turns.next()::runTurn, start.sessionId());
    while (!turn.isCompleted()) {
      Workflow.await(() -> turn.isCompleted() || requested());
      serveRequests();
    }
    return turns.follow(turn::get);
  }

  private void serveRequests() {
    while (requested()) {
      if (stopRequested) {
        stopRequested = false;
        requests.stopTurn(start.sessionId());
      } else {
        display.decided(requests.decide(start.sessionId(), decisions.remove()));
      }
      woken = true;
    }
  }

  /** Returns false once the session has been idle for long enough to complete. */
  private boolean awaitWork(Standing standing) {
    switch (standing.progress()) {
      case MORE -> woken = true;
      case PARKED -> {
        display.waiting(standing);
        if (standing.until() == null) {
          Workflow.await(this::signalled);
        } else {
          long left = standing.until().toEpochMilli() - Workflow.currentTimeMillis();
          awaitSignal(Duration.ofMillis(Math.max(left, SHORTEST_REST.toMillis())), "Rest");
          woken = true;
        }
      }
      case IDLE -> {
        display.idle();
        awaitSignal(start.idle(), "Complete if still idle");
      }
    }
    return signalled();
  }

  private void awaitSignal(Duration atMost, String summary) {
    Waits.until(this::signalled, atMost, summary);
  }

  private boolean signalled() {
    return woken || requested();
  }

  private boolean requested() {
    return stopRequested || !decisions.isEmpty();
  }
}
