package dev.reeve.automation.scenario;

import static dev.reeve.migrations.jooq.Tables.PAUSE;
import static dev.reeve.migrations.jooq.Tables.RUNS;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reeve.automation.step.HeldRun;
import dev.reeve.automation.step.Step;
import dev.reeve.automation.step.StepStatus;
import dev.reeve.automation.step.Steps;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.session.RunPlace;
import dev.reeve.resource.revision.TurnBrains;
import dev.reeve.workflows.session.Progress;
import dev.reeve.workflows.session.Standing;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** Moves a run that is held: creates it, advances it, ends it, and takes it up again. */
public final class RunDriver {
  private static final long CACHED_RUNS = 1_000;

  private final Database database;
  private final Scenarios scenarios;
  private final Steps steps;
  private final List<RunListener> listeners = new CopyOnWriteArrayList<>();
  private final Cache<String, Scenario> ofRun =
      Caffeine.newBuilder().maximumSize(CACHED_RUNS).weakValues().executor(Runnable::run).build();

  public RunDriver(Database database, Scenarios scenarios, TurnBrains brains) {
    this.database = database;
    this.scenarios = scenarios;
    steps = new Steps(new SubRuns(this, scenarios, brains));
  }

  public Steps steps() {
    return steps;
  }

  /** A step of the scenario as it was when the run began. */
  public Step step(String run, String name) {
    return scenarioOf(run).step(name);
  }

  Scenario scenarioOf(String run) {
    Scenario known = ofRun.getIfPresent(run);
    return known != null
        ? known
        : scenarioOf(
            database
                .sql()
                .fetchOptional(RUNS, RUNS.ID.eq(run))
                .orElseThrow(() -> HeldRun.notFound(run)));
  }

  Scenario scenarioOf(RunsRecord run) {
    return ofRun.get(run.getId(), _ -> scenarios.stored(run.getScenario(), run.getSource()));
  }

  void whenEnded(RunListener listener) {
    listeners.add(listener);
  }

  /** A row for the caller to complete and insert, and then to {@link #announce}. */
  static RunsRecord draft(Scenario scenario, JsonNode inputs, String revision, String origin) {
    var row = new RunsRecord();
    row.setId(Ids.next("run"));
    row.setScenario(scenario.name());
    row.setKind(Words.of(scenario.kind()));
    row.setSource(scenario.source());
    row.setInputs(Json.write(scenario.inputs().complete(inputs)));
    row.setRevision(revision);
    row.setOrigin(origin);
    row.setWorkspace(row.getId());
    row.setStatus(Words.of(Run.Status.RUNNING));
    return row;
  }

  static Run announce(HeldRun run) {
    run.record(
        "run.started",
        Map.of("scenario", run.row().getScenario(), "revision", run.row().getRevision()));
    run.post(Decisions.WAKE, run.owner());
    return Run.of(run.row());
  }

  Standing advance(HeldRun run) {
    if (run.row().getEndedAt() != null) {
      return Standing.of(Progress.IDLE);
    }
    if (isHeld(run)) {
      return Standing.of(Progress.PARKED);
    }
    Scenario scenario = scenarioOf(run.row());
    switch (Course.of(scenario, steps, run).advance()) {
      case Course.Round.More _ -> {
        return Standing.of(Progress.MORE);
      }
      case Course.Round.Rest _ -> {
        return rest(run);
      }
      case Course.Round.Succeeded _ -> succeed(run, scenario);
      case Course.Round.Failed failed -> fail(run, failed.code(), failed.error());
    }
    return Standing.of(Progress.IDLE);
  }

  /** Does nothing to a run that has ended. */
  Run stop(HeldRun run) {
    if (run.row().getEndedAt() == null) {
      end(run, Run.Status.STOPPED);
      run.post(Decisions.WAKE, run.owner());
    }
    return Run.of(run.row());
  }

  Run retry(HeldRun run) {
    RunsRecord row = run.row();
    row.setStatus(Words.of(Run.Status.RUNNING));
    row.setEndedAt(null);
    row.setError(null);
    row.setErrorCode(null);
    row.setResumedAt(run.now());
    run.record("run.retried", Map.of());
    Course.of(scenarioOf(row), steps, run).reopen();
    run.post(Decisions.WAKE, run.owner());
    return Run.of(row);
  }

  void fail(HeldRun run, String code, String error) {
    run.row().setErrorCode(code);
    run.row().setError(Json.write(error));
    end(run, Run.Status.FAILED);
  }

  private void succeed(HeldRun run, Scenario scenario) {
    try {
      if (scenario.result() != null) {
        run.row().setResult(Steps.bounded(scenario.result().fill(run.scope())));
      } else if (scenario.kind() == Scenario.Kind.ROLE) {
        run.row()
            .setResult(Json.write(run.scope().steps().apply(ScenarioFile.ONLY_STEP).path("text")));
      }
    } catch (Failure unusable) {
      fail(run, unusable.code(), unusable.getMessage());
      return;
    }
    end(run, Run.Status.SUCCEEDED);
  }

  private void end(HeldRun run, Run.Status status) {
    RunsRecord row = run.row();
    Scenario scenario = scenarioOf(row);
    run.open().forEach(step -> steps.stop(run, scenario.step(step.getStep()), step));
    row.setStatus(Words.of(status));
    row.setEndedAt(run.now());
    row.setHeldSince(null);
    run.record(
        "run.ended",
        Json.MAPPER
            .createObjectNode()
            .put("status", row.getStatus())
            .put("errorCode", row.getErrorCode()));
    if (row.getParent() != null) {
      run.post(Decisions.WAKE, RunPlace.OWNER_PREFIX + row.getParent());
    } else if (row.getIsolation() != null) {
      run.post(Decisions.WAKE, row.getOrigin());
    } else {
      listeners.forEach(listener -> run.post(listener.ended(run.sql(), Run.of(row), scenario)));
    }
  }

  private static Standing rest(HeldRun run) {
    List<RunStepsRecord> open = run.open();
    boolean works = open.stream().anyMatch(step -> StepStatus.of(step) == StepStatus.RUNNING);
    run.row().setStatus(Words.of(works ? Run.Status.RUNNING : Run.Status.WAITING));
    return new Standing(
        Progress.PARKED,
        null,
        open.stream()
            .map(RunStepsRecord::getDueAt)
            .filter(Objects::nonNull)
            .min(Comparator.naturalOrder())
            .orElse(null));
  }

  /** The time for which the pause has held the run does not count against the steps that work. */
  private static boolean isHeld(HeldRun run) {
    Optional<Instant> paused =
        run.sql().select(PAUSE.SINCE).from(PAUSE).forShare().fetchOptional(PAUSE.SINCE);
    Instant heldSince = run.row().getHeldSince();
    if (paused.isPresent()) {
      run.row().setHeldSince(requireNonNullElse(heldSince, paused.get()));
      run.row().setStatus(Words.of(Run.Status.WAITING));
    } else if (heldSince != null) {
      run.row().setHeldSince(null);
      for (RunStepsRecord step : run.open()) {
        if (StepStatus.of(step) == StepStatus.RUNNING && step.getDueAt() != null) {
          step.setDueAt(step.getDueAt().plus(Duration.between(heldSince, run.now())));
          step.update();
        }
      }
    }
    return paused.isPresent();
  }
}
