package dev.reeve.workflows.session;

import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jspecify.annotations.Nullable;

/** One conversation. Its content and authority are in PostgreSQL, and never in a signal. */
@WorkflowInterface
public interface SessionWorkflow {
  String TASK_QUEUE = "reeve";
  String TYPE = "Session";
  String WAKE = "wake";
  String STOP = "stop";
  String BUSY = "busy";

  @WorkflowMethod(name = TYPE)
  void run(SessionStart start);

  /** Says that a message, a decision or a stop may have been stored. Repeats are harmless. */
  @SignalMethod(name = WAKE)
  void wake();

  /** Ends the current turn, running or parked. */
  @SignalMethod(name = STOP)
  void stop();

  /** Answers a card that this session waits on. */
  @SignalMethod
  void decide(@Nullable SignalledDecision decision);

  /** From the activity, once its turn has run for long enough to be listed as running. */
  @SignalMethod(name = BUSY)
  void busy();

  @QueryMethod
  SessionStatus status();
}
