package dev.reeve.automation.scenario;

import dev.reeve.automation.step.HeldRun;
import dev.reeve.automation.step.Steps;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;

/** The order in which a run's steps go: a pipeline's or a flow's. */
sealed interface Course permits PipelineCourse, FlowCourse {
  /** What came of a round. */
  sealed interface Round {
    /** Nothing more can happen until a wake or a step's time. */
    record Rest() implements Round {}

    /** The round is full, and more can happen at once. */
    record More() implements Round {}

    /** The last step has ended. */
    record Succeeded() implements Round {}

    /** The run cannot go on. */
    record Failed(String code, String error) implements Round {
      static Failed at(RunStepsRecord step) {
        return new Failed(
            step.getErrorCode(),
            "The step %s failed. %s"
                .formatted(step.getStep(), HeldRun.resultOf(step).path("error").asString("")));
      }
    }
  }

  static Course of(Scenario scenario, Steps steps, HeldRun run) {
    Flow flow = scenario.flow();
    return flow == null
        ? new PipelineCourse(scenario, steps, run)
        : new FlowCourse(scenario, flow, steps, run);
  }

  /** Does a bounded share of what can be done now. */
  Round advance();

  /** Opens what failed or was stopped again. */
  void reopen();
}
