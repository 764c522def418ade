package dev.reeve.workflows.run;

import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** One run of a pipeline or a flow. Its scenario, inputs and results are in PostgreSQL. */
@WorkflowInterface
public interface RunWorkflow {
  String TYPE = "Run";
  String WAKE = "wake";

  @WorkflowMethod(name = TYPE)
  void run(String runId);

  /** Says that a step's end, a decision or an event may have been stored. Repeats are harmless. */
  @SignalMethod(name = WAKE)
  void wake();
}
