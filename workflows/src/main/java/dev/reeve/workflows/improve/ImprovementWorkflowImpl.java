package dev.reeve.workflows.improve;

import dev.reeve.workflows.run.Rounds;
import io.temporal.workflow.Workflow;

/** Takes a step, and waits for a wake whenever the next is another's to take. */
public final class ImprovementWorkflowImpl implements ImprovementWorkflow {
  private final ImprovementActivities steps =
      Workflow.newActivityStub(ImprovementActivities.class, Rounds.OPTIONS);
  private final Rounds rounds = new Rounds("Another look");

  @Override
  public void run(String improvementId) {
    rounds.run(improvementId, steps::advanceImprovement, steps::cancelImprovement);
  }

  @Override
  public void wake() {
    rounds.wake();
  }
}
