package dev.reeve.workflows.trial;

import dev.reeve.workflows.session.Standing;
import io.temporal.activity.ActivityInterface;

/** Both are safe to repeat: each starts from what PostgreSQL holds. */
@ActivityInterface
public interface ComparisonActivities {
  /** Grades the trials that have ended, and begins the next. One that has its verdict is idle. */
  Standing advanceComparison(String comparisonId);

  void cancelComparison(String comparisonId);
}
