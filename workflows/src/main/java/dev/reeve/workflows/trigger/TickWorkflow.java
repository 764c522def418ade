package dev.reeve.workflows.trigger;

import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** What a schedule starts. It lasts as long as its run, which is how Temporal sees an overlap. */
@WorkflowInterface
public interface TickWorkflow {
  String TYPE = "Tick";

  @WorkflowMethod(name = TYPE)
  void run(Tick tick);

  /** Says that the run may have ended. Repeats are harmless. */
  @SignalMethod
  void wake();
}
