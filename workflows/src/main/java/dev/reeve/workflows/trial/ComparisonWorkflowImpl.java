package dev.reeve.workflows.trial;

import dev.reeve.workflows.run.Rounds;
import dev.reeve.workflows.session.HostQueue;

/** Advances the comparison, and then waits for a trial's end or its time limit. */
public final class ComparisonWorkflowImpl implements ComparisonWorkflow {
  private final HostQueue<ComparisonActivities> comparisons =
      new HostQueue<>(ComparisonActivities.class, Rounds.OPTIONS);
  private final Rounds rounds = new Rounds("A trial's time");

  @Override
  public void compare(String comparisonId) {
    rounds.run(
        comparisonId,
        id -> comparisons.call(host -> host.advanceComparison(id)),
        comparisons.anywhere()::cancelComparison);
  }

  @Override
  public void wake() {
    rounds.wake();
  }
}
