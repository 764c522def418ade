package dev.reeve.workflows.improve;

import dev.reeve.workflows.session.Standing;
import io.temporal.activity.ActivityInterface;

/** Both are safe to repeat: each starts from what PostgreSQL holds. */
@ActivityInterface
public interface ImprovementActivities {
  /** Takes one step. An improvement that has ended is idle. */
  Standing advanceImprovement(String improvementId);

  void cancelImprovement(String improvementId);
}
