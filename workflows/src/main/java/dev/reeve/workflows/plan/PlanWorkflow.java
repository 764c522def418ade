package dev.reeve.workflows.plan;

import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Takes a goal to an approved plan. The goal, the plan and the approval are in PostgreSQL. */
@WorkflowInterface
public interface PlanWorkflow {
  String TYPE = "Plan";

  @WorkflowMethod(name = TYPE)
  void run(PlanStart start);

  /** Says that the plan's card may have been settled. Repeats are harmless. */
  @SignalMethod
  void wake();
}
