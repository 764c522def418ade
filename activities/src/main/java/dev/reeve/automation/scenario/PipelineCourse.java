package dev.reeve.automation.scenario;

import dev.reeve.automation.step.HeldRun;
import dev.reeve.automation.step.Step;
import dev.reeve.automation.step.StepStatus;
import dev.reeve.automation.step.Steps;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Begins each step when its needs have ended. After a failure none begins, waits are given up, and
 * the run fails once the steps that work have ended.
 */
record PipelineCourse(Scenario scenario, Steps steps, HeldRun run) implements Course {
  private static final int STEPS_PER_ROUND = 100;

  @Override
  public Round advance() {
    for (RunStepsRecord row : run.open()) {
      if (row.getItem() == HeldRun.WHOLE) {
        steps.advance(run, scenario.step(row.getStep()), row);
      }
    }
    Map<String, StepStatus> statuses = new HashMap<>(run.statuses());
    for (int begun = 0; begun < STEPS_PER_ROUND; begun++) {
      Optional<Step> failed =
          scenario.steps().values().stream().filter(step -> isFatal(step, statuses)).findFirst();
      if (failed.isPresent()) {
        return windUp(failed.get());
      }
      Optional<Step> ready =
          Collections.frequency(statuses.values(), StepStatus.RUNNING) >= scenario.parallel()
              ? Optional.empty()
              : scenario.steps().values().stream()
                  .filter(step -> isReady(step, statuses))
                  .findFirst();
      if (ready.isEmpty()) {
        return statuses.values().stream().allMatch(StepStatus::hasEnded)
            ? new Round.Succeeded()
            : new Round.Rest();
      }
      statuses.put(ready.get().name(), StepStatus.of(steps.begin(run, ready.get())));
    }
    return new Round.More();
  }

  @Override
  public void reopen() {
    Map<String, StepStatus> statuses = run.statuses();
    for (Step step : scenario.steps().values()) {
      if (isFatal(step, statuses) || statuses.get(step.name()) == StepStatus.STOPPED) {
        steps.reopen(run, step, run.find(step.name(), HeldRun.WHOLE).orElseThrow());
      }
    }
  }

  private Round windUp(Step failed) {
    List<RunStepsRecord> open = run.open();
    Predicate<RunStepsRecord> works =
        row ->
            StepStatus.of(row) == StepStatus.RUNNING
                && (row.getSession() != null || row.getChildRun() != null);
    if (open.stream().anyMatch(works)) {
      return new Round.Rest();
    }
    return Round.Failed.at(run.find(failed.name(), HeldRun.WHOLE).orElseThrow());
  }

  private static boolean isFatal(Step step, Map<String, StepStatus> statuses) {
    return !step.optional() && statuses.get(step.name()) == StepStatus.FAILED;
  }

  private static boolean isReady(Step step, Map<String, StepStatus> statuses) {
    return !statuses.containsKey(step.name())
        && step.needs().stream()
            .allMatch(need -> statuses.getOrDefault(need, StepStatus.PENDING).hasEnded());
  }
}
