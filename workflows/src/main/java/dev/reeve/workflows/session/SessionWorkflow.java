package dev.reeve.workflows.session;

import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** One conversation. Its signals carry nothing, since content and authority are in PostgreSQL. */
@WorkflowInterface
public interface SessionWorkflow {
  String TASK_QUEUE = "reeve";
  String TYPE = "Session";
  String WAKE = "wake";

  @WorkflowMethod(name = TYPE)
  void run(SessionStart start);

  /** Says that a message, a decision or a stop may have been stored. Repeats are harmless. */
  @SignalMethod(name = WAKE)
  void wake();

  /** Ends the current turn, running or parked. */
  @SignalMethod
  void stop();
}
