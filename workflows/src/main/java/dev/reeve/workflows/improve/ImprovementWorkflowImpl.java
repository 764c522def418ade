package dev.reeve.workflows.improve;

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

/** Takes a step, and waits for a wake whenever the next is another's to take. */
public final class ImprovementWorkflowImpl implements ImprovementWorkflow {
  private final ImprovementActivities steps =
      Workflow.newActivityStub(
          ImprovementActivities.class,
          ActivityOptions.newBuilder()
              .setStartToCloseTimeout(Duration.ofHours(1))
              .setHeartbeatTimeout(Duration.ofSeconds(10))
              .setRetryOptions(
                  RetryOptions.newBuilder().setMaximumInterval(Duration.ofSeconds(30)).build())
              .build());
  private boolean woken;

  @Override
  public void run(String improvementId) {
    try {
      while (step(improvementId)) {
        if (Workflow.getInfo().isContinueAsNewSuggested()) {
          Workflow.continueAsNew(improvementId);
        }
      }
    } catch (CanceledFailure | ActivityFailure cancelled) {
      Workflow.newDetachedCancellationScope(() -> steps.cancelImprovement(improvementId)).run();
      throw cancelled;
    }
  }

  @Override
  public void wake() {
    woken = true;
  }

  private boolean step(String improvementId) {
    woken = false;
    Standing standing = steps.advanceImprovement(improvementId);
    Instant until = standing.until();
    if (until != null) {
      long left = Math.max(1, until.toEpochMilli() - Workflow.currentTimeMillis());
      Waits.until(() -> woken, Duration.ofMillis(left), "Another look");
    } else if (standing.progress() == Progress.PARKED) {
      Workflow.await(() -> woken);
    }
    return standing.progress() != Progress.IDLE;
  }
}
