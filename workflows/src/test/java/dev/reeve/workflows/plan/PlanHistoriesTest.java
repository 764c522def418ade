package dev.reeve.workflows.plan;

import dev.reeve.workflows.trigger.TickWorkflowImpl;
import io.temporal.testing.WorkflowReplayer;
import org.junit.jupiter.api.Test;

/** Plans and ticks that an earlier release started must go on under this one. */
class PlanHistoriesTest {
  @Test
  void aPlanThatWasSentBackAndThenRunReplays() throws Exception {
    WorkflowReplayer.replayWorkflowExecutionFromResource(
        "plan-histories/sent-back.json", PlanWorkflowImpl.class);
  }

  @Test
  void aTickThatWaitedForItsRunReplays() throws Exception {
    WorkflowReplayer.replayWorkflowExecutionFromResource(
        "plan-histories/tick.json", TickWorkflowImpl.class);
  }
}
