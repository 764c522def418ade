package dev.reeve.workflows.trigger;

import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Starts a run, and waits for its end. */
public final class TickWorkflowImpl implements TickWorkflow {
  private final TickActivities activities =
      Workflow.newActivityStub(
          TickActivities.class,
          ActivityOptions.newBuilder()
              .setStartToCloseTimeout(Duration.ofSeconds(30))
              .setRetryOptions(
                  RetryOptions.newBuilder().setMaximumInterval(Duration.ofSeconds(10)).build())
              .build());

  private boolean woken;

  @Override
  public void run(Tick tick) {
    while (!activities.runTick(tick)) {
      Workflow.await(() -> woken);
      woken = false;
    }
  }

  @Override
  public void wake() {
    woken = true;
  }
}
