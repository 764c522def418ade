package dev.reeve.automation.scenario;

import static dev.reeve.migrations.jooq.Tables.RUNS;
import static java.util.Objects.requireNonNullElse;

import dev.reeve.automation.step.Attempts;
import dev.reeve.automation.step.Ending;
import dev.reeve.automation.step.HeldRun;
import dev.reeve.automation.step.Step;
import dev.reeve.automation.step.StepStatus;
import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import dev.reeve.record.approval.Decisions;
import dev.reeve.resource.revision.TurnBrains;
import java.util.Optional;

/**
 * Makes a step a run of its own, on its parent's revision and in its workspace. A later attempt
 * takes that run up where it failed.
 */
record SubRuns(RunDriver driver, Scenarios scenarios, TurnBrains brains) implements Attempts {
  @Override
  public StepStatus begin(HeldRun run, Step step, RunStepsRecord row) {
    if (row.getChildRun() != null && row.getAttempt() > 1) {
      var _ =
          run.change(
              row.getChildRun(),
              child -> isSuccess(child.row()) ? Run.of(child.row()) : driver.retry(child));
      run.post(Decisions.WAKE, run.owner());
      return StepStatus.RUNNING;
    }
    // If no new run can be made, a retry must not take up that of an earlier visit.
    row.setChildRun(null);
    RunsRecord parent = run.row();
    RunsRecord child =
        RunDriver.draft(
            scenarios.read(brains.at(parent.getRevision()), step.work().target()),
            Json.MAPPER.readTree(row.getTask()),
            parent.getRevision(),
            run.owner());
    child.setParent(parent.getId());
    child.setProject(parent.getProject());
    child.setWorktree(parent.getWorktree());
    child.setWorkspace(parent.getWorkspace());
    child.setIsolation(parent.getIsolation());
    run.sql().executeInsert(child);
    row.setChildRun(run.change(child.getId(), RunDriver::announce).id());
    return StepStatus.RUNNING;
  }

  @Override
  public Optional<Ending> ending(HeldRun run, RunStepsRecord row) {
    return run.sql()
        .fetchOptional(RUNS, RUNS.ID.eq(row.getChildRun()), RUNS.ENDED_AT.isNotNull())
        .map(Run::of)
        .map(child ->
            child.status() == Run.Status.SUCCEEDED
                ? Ending.succeeded().with("result", child.result())
                : Ending.failed(
                    requireNonNullElse(child.errorCode(), "stopped"),
                    "In "
                        + child.scenario()
                        + ": "
                        + requireNonNullElse(child.error(), "The run was stopped.")));
  }

  @Override
  public boolean cancel(HeldRun run, RunStepsRecord row) {
    var _ = run.change(row.getChildRun(), driver::stop);
    return true;
  }

  private static boolean isSuccess(RunsRecord run) {
    return run.getStatus().equals(Words.of(Run.Status.SUCCEEDED));
  }
}
