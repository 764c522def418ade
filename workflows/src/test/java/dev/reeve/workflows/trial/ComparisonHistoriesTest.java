package dev.reeve.workflows.trial;

import io.temporal.testing.WorkflowReplayer;
import org.junit.jupiter.api.Test;

/** A comparison that an earlier release started must go on under this one. */
class ComparisonHistoriesTest {
  @Test
  void aComparisonOfThreePairsReplays() throws Exception {
    WorkflowReplayer.replayWorkflowExecutionFromResource(
        "comparison-histories/three-pairs.json", ComparisonWorkflowImpl.class);
  }
}
