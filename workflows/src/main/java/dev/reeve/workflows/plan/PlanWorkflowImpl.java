package dev.reeve.workflows.plan;

import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInit;
import java.time.Duration;

/** Runs one activity for each stage, and between two waits for a person if it must. */
public final class PlanWorkflowImpl implements PlanWorkflow {
  /** Budgets bound a stage, and heartbeats notice a dead one. */
  private static final Duration LONGEST_STAGE = Duration.ofDays(1);

  private static final RetryOptions UNTIL_IT_WORKS =
      RetryOptions.newBuilder()
          .setInitialInterval(Duration.ofMillis(200))
          .setMaximumInterval(Duration.ofSeconds(5))
          .build();

  private final PlanStart start;
  private boolean woken;

  @WorkflowInit
  public PlanWorkflowImpl(PlanStart start) {
    this.start = start;
  }

  @Override
  public void run(PlanStart unused) {
    try {
      Stage stage = start.stage();
      while (stage != null) {
        if (Workflow.getInfo().isContinueAsNewSuggested()) {
          Workflow.continueAsNew(new PlanStart(start.planId(), start.heartbeatTimeout(), stage));
        }
        woken = false;
        NextStage next = activities(stage.name()).runStage(start.planId(), stage);
        if (next.approvalId() != null) {
          Workflow.await(() -> woken);
        } else if (next.rest() != null) {
          Workflow.sleep(next.rest());
        }
        stage = next.stage();
      }
    } catch (CanceledFailure | ActivityFailure cancelled) {
      Workflow.newDetachedCancellationScope(() -> activities("STOP").stopPlan(start.planId()))
          .run();
      throw cancelled;
    }
  }

  @Override
  public void wake() {
    woken = true;
  }

  private PlanActivities activities(String summary) {
    return Workflow.newActivityStub(
        PlanActivities.class,
        ActivityOptions.newBuilder()
            .setSummary(summary)
            .setStartToCloseTimeout(LONGEST_STAGE)
            .setHeartbeatTimeout(start.heartbeatTimeout())
            .setRetryOptions(UNTIL_IT_WORKS)
            .build());
  }
}
