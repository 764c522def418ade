package dev.reeve.workflows.run;

import dev.reeve.workflows.session.Standing;
import io.temporal.activity.ActivityInterface;

/** Both are safe to repeat: each starts from what PostgreSQL holds. */
@ActivityInterface
public interface RunActivities {
  /** Takes in what has ended, and begins what is ready. A run that has ended is idle. */
  Standing advanceRun(String runId);

  void stopRun(String runId);
}
