package dev.reeve.workflows.run;

import dev.reeve.workflows.session.Progress;
import dev.reeve.workflows.session.Standing;
import dev.reeve.workflows.session.Waits;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Advances the run, and then waits for a wake or for the time of one of its steps. */
public final class RunWorkflowImpl implements RunWorkflow {
  /** Well below Temporal's own advice, since a worker that takes a run over replays them all. */
  private static final int EVENTS_PER_EXECUTION = 1_000;

  /** A round takes moments, so this is mostly how long a dead worker goes unnoticed. */
  private static final Duration ROUND = Duration.ofSeconds(10);

  private static final Duration SHORTEST_REST = Duration.ofMillis(20);

  private final RunActivities runs =
      Workflow.newActivityStub(
          RunActivities.class,
          ActivityOptions.newBuilder()
              .setStartToCloseTimeout(Duration.ofHours(1))
              .setHeartbeatTimeout(ROUND)
              .setRetryOptions(
                  RetryOptions.newBuilder()
                      .setInitialInterval(Duration.ofMillis(200))
                      .setMaximumInterval(Duration.ofSeconds(5))
                      .build())
              .build());
  private boolean woken;

  @Override
  public void run(String runId) {
    try {
      while (advance(runId)) {
        if (Workflow.getInfo().getHistoryLength() > EVENTS_PER_EXECUTION) {
          // The next execution begins by looking at the run, so it needs no wake carried over.
          Workflow.continueAsNew(runId);
        }
      }
    } catch (CanceledFailure | ActivityFailure cancelled) {
      Workflow.newDetachedCancellationScope(() -> runs.stopRun(runId)).run();
      throw cancelled;
    }
  }

  @Override
  public void wake() {
    woken = true;
  }

  /** Returns whether to go on. A run that has ended may have been retried meanwhile. */
  private boolean advance(String runId) {
    woken = false;
    Standing standing = runs.advanceRun(runId);
    if (standing.progress() == Progress.PARKED) {
      rest(standing.until());
    }
    return woken || standing.progress() != Progress.IDLE;
  }

  private void rest(@Nullable Instant until) {
    if (until == null) {
      Workflow.await(() -> woken);
    } else {
      long left = until.toEpochMilli() - Workflow.currentTimeMillis();
      Waits.until(
          () -> woken,
          Duration.ofMillis(Math.max(left, SHORTEST_REST.toMillis())),
          "A step's time");
    }
  }
}
