package dev.reeve.workflows.improve;

import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Takes an improvement from its evidence to its end. All but its id is in PostgreSQL. */
@WorkflowInterface
public interface ImprovementWorkflow {
  String TYPE = "Improvement";
  String WAKE = "wake";

  @WorkflowMethod(name = TYPE)
  void run(String improvementId);

  /** Says that a child's answer, a scorecard or a decision may have been stored. */
  @SignalMethod(name = WAKE)
  void wake();
}
