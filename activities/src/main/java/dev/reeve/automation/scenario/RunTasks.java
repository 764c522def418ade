package dev.reeve.automation.scenario;

import dev.reeve.control.reconcile.SessionTasks;
import dev.reeve.record.session.RunPlace;
import dev.reeve.workflows.run.RunActivities;
import dev.reeve.workflows.session.Progress;
import dev.reeve.workflows.session.Standing;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCompletionException;
import java.util.concurrent.Callable;

/** The run workflow's activities. */
public record RunTasks(Runs runs) implements RunActivities {
  @Override
  public Standing advanceRun(String runId) {
    // Making a worktree can take long.
    return round(RunPlace.OWNER_PREFIX + runId, () -> runs.advance(runId));
  }

  /** Does an activity's work, with a heartbeat meanwhile. An owner that is gone is idle. */
  public static Standing round(String owner, Callable<Standing> work) {
    ActivityExecutionContext activity = Activity.getExecutionContext();
    Thread pulse = Thread.startVirtualThread(() -> beat(activity));
    try {
      return SessionTasks.guarded(owner, Standing.of(Progress.IDLE), work);
    } finally {
      pulse.interrupt();
    }
  }

  @Override
  public void stopRun(String runId) {
    var _ =
        SessionTasks.guarded(
            RunPlace.OWNER_PREFIX + runId, false, () -> runs.stop(runId).endedAt() != null);
  }

  private static void beat(ActivityExecutionContext activity) {
    try {
      while (true) {
        Thread.sleep(activity.getInfo().getHeartbeatTimeout().dividedBy(5));
        activity.heartbeat(null);
      }
    } catch (InterruptedException | ActivityCompletionException _) {
      // The round is over, or another worker has it. The run's lock keeps the two apart.
    }
  }
}
