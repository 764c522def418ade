package dev.reeve.automation.improve;

import dev.reeve.automation.scenario.RunTasks;
import dev.reeve.workflows.improve.ImprovementActivities;
import dev.reeve.workflows.session.Progress;
import dev.reeve.workflows.session.Standing;

/** The improvement workflow's activities. */
public record ImprovementTasks(Course course) implements ImprovementActivities {
  @Override
  public Standing advanceImprovement(String improvementId) {
    return RunTasks.round(Improvement.owner(improvementId), () -> course.advance(improvementId));
  }

  @Override
  public void cancelImprovement(String improvementId) {
    var _ =
        RunTasks.round(
            Improvement.owner(improvementId),
            () -> {
              var _ = course.cancel(improvementId);
              return Standing.of(Progress.IDLE);
            });
  }
}
