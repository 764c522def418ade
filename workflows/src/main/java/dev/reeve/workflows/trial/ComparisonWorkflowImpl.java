package dev.reeve.workflows.trial;

import dev.reeve.workflows.run.Rounds;
import io.temporal.workflow.Workflow;

/** Advances the comparison, and then waits for a trial's end or its time limit. */
public final class ComparisonWorkflowImpl implements ComparisonWorkflow {
  private final ComparisonActivities comparisons =
      Workflow.newActivityStub(ComparisonActivities.class, Rounds.OPTIONS);
  private final Rounds rounds = new Rounds("A trial's time");

  @Override
  public void compare(String comparisonId) {
    rounds.run(comparisonId, comparisons::advanceComparison, comparisons::cancelComparison);
  }

  @Override
  public void wake() {
    rounds.wake();
  }
}
