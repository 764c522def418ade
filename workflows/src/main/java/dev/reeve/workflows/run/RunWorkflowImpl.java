package dev.reeve.workflows.run;

import dev.reeve.workflows.session.HostQueue;

/** Advances the run, and then waits for a wake or for the time of one of its steps. */
public final class RunWorkflowImpl implements RunWorkflow {
  private final HostQueue<RunActivities> runs =
      new HostQueue<>(RunActivities.class, Rounds.OPTIONS);
  private final Rounds rounds = new Rounds("A step's time");

  @Override
  public void run(String runId) {
    rounds.run(runId, id -> runs.call(host -> host.advanceRun(id)), runs.anywhere()::stopRun);
  }

  @Override
  public void wake() {
    rounds.wake();
  }
}
