package dev.reeve.automation.scenario;

import dev.reeve.automation.step.Ending;
import dev.reeve.automation.step.HeldRun;
import dev.reeve.automation.step.StepStatus;
import dev.reeve.automation.step.Steps;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import java.util.Optional;
import java.util.Set;

/** Keeps a flow in one state at a time, and follows the first transition that fits its ending. */
record FlowCourse(Scenario scenario, Flow flow, Steps steps, HeldRun run) implements Course {
  static final String ENDED_IN_FAILURE = "ended_in_failure";

  /** A stop or a pause waits for no more than this many. */
  private static final int VISITS_PER_ROUND = 10;

  @Override
  public Round advance() {
    RunStepsRecord current = run.row().getState() == null ? enter(flow.start()) : current();
    if (!StepStatus.of(current).hasEnded()) {
      steps.advance(run, scenario.step(current.getStep()), current);
    }
    for (int visits = 0; visits < VISITS_PER_ROUND; visits++) {
      if (!StepStatus.of(current).hasEnded()) {
        return new Round.Rest();
      }
      Optional<String> next;
      try {
        next = next(current);
      } catch (Failure unusable) {
        return new Round.Failed(unusable.code(), unusable.getMessage());
      }
      if (next.isEmpty()) {
        return endAt(current);
      }
      if (run.row().getVisits() >= flow.maxVisits()) {
        return new Round.Failed(
            "too_many_visits",
            "The flow has entered %d states, which is its max-visits.".formatted(flow.maxVisits()));
      }
      current = enter(next.get());
    }
    return new Round.More();
  }

  @Override
  public void reopen() {
    run.row().setVisits(0);
    if (run.row().getState() != null) {
      RunStepsRecord current = current();
      if (StepStatus.of(current) == StepStatus.FAILED
          || StepStatus.of(current) == StepStatus.STOPPED) {
        steps.reopen(run, scenario.step(current.getStep()), current);
      }
    }
  }

  private RunStepsRecord current() {
    return run.find(run.row().getState(), HeldRun.WHOLE).orElseThrow();
  }

  private RunStepsRecord enter(String state) {
    run.row().setState(state);
    run.row().setVisits(run.row().getVisits() + 1);
    return steps.begin(run, scenario.step(state));
  }

  private Optional<String> next(RunStepsRecord ended) {
    Set<Flow.On> fitting =
        StepStatus.of(ended) != StepStatus.FAILED
            ? Set.of(Flow.On.SUCCESS)
            : Ending.TIMED_OUT.equals(ended.getErrorCode())
                ? Set.of(Flow.On.TIMEOUT, Flow.On.FAILURE)
                : Set.of(Flow.On.FAILURE);
    return flow.exitsOf(ended.getStep()).transitions().stream()
        .filter(transition -> fitting.contains(transition.on()))
        .filter(transition ->
            transition.condition() == null || transition.condition().holds(run.scope()))
        .map(Flow.Transition::to)
        .findFirst();
  }

  private Round endAt(RunStepsRecord last) {
    if (StepStatus.of(last) == StepStatus.FAILED) {
      return Round.Failed.at(last);
    }
    Run.Status end = flow.exitsOf(last.getStep()).end();
    if (end == null) {
      return new Round.Failed(
          "no_transition", "No condition under next of " + last.getStep() + " holds.");
    }
    return end == Run.Status.SUCCEEDED
        ? new Round.Succeeded()
        : new Round.Failed(ENDED_IN_FAILURE, "The flow ended in the state " + last.getStep() + ".");
  }
}
