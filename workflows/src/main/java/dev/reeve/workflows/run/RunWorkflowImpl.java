package dev.reeve.workflows.run;

import io.temporal.workflow.Workflow;

/** Advances the run, and then waits for a wake or for the time of one of its steps. */
public final class RunWorkflowImpl implements RunWorkflow {
  private final RunActivities runs = Workflow.newActivityStub(RunActivities.class, Rounds.OPTIONS);
  private final Rounds rounds = new Rounds("A step's time");

  @Override
  public void run(String runId) {
    rounds.run(runId, runs::advanceRun, runs::stopRun);
  }

  @Override
  public void wake() {
    rounds.wake();
  }
}
