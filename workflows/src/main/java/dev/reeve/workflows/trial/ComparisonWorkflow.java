package dev.reeve.workflows.trial;

import dev.reeve.workflows.run.RunWorkflow;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** The trials of one scorecard. Their tasks, checks and results are in PostgreSQL. */
@WorkflowInterface
public interface ComparisonWorkflow {
  String TYPE = "Comparison";

  @WorkflowMethod(name = TYPE)
  void compare(String comparisonId);

  /** Says that a trial's run may have ended. Repeats are harmless. */
  @SignalMethod(name = RunWorkflow.WAKE)
  void wake();
}
