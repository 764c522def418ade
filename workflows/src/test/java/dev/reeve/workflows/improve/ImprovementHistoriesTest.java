package dev.reeve.workflows.improve;

import io.temporal.testing.WorkflowReplayer;
import org.junit.jupiter.api.Test;

/** Improvements that an earlier release started must go on under this one. */
class ImprovementHistoriesTest {
  @Test
  void oneThatWasPromotedReplays() throws Exception {
    WorkflowReplayer.replayWorkflowExecutionFromResource(
        "improvement-histories/promoted.json", ImprovementWorkflowImpl.class);
  }
}
