package dev.reeve.workflows.plan;

import io.temporal.activity.ActivityInterface;

/** Both are safe to repeat: each starts from what PostgreSQL holds. */
@ActivityInterface
public interface PlanActivities {
  /** Does nothing but name the right stage, if the plan is at another. */
  NextStage runStage(String planId, Stage stage);

  void stopPlan(String planId);
}
