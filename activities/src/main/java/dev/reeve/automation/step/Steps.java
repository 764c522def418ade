package dev.reeve.automation.step;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.schema.OutputSchema;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The one step executor, of pipelines and flows alike. It does nothing outside the run's
 * transaction: whatever has an effect goes out as a letter, and wakes the run when it has ended.
 */
public final class Steps {
  static final String STOPPED = "stopped";

  private static final int LONGEST_TASK = 1 << 20;
  private static final int MOST_ITEMS = 1_000;
  private static final Set<String> NEVER_RETRIED = Set.of(STOPPED, "denied", "repeat_refused");

  private final Attempts turns = new TurnAttempts();
  private final Attempts cards = new CardAttempts();
  private final Attempts events = new EventAttempts();
  private final Attempts subRuns;

  public Steps(Attempts subRuns) {
    this.subRuns = subRuns;
  }

  /** Begins a visit of the step. It may have ended when this returns. */
  public RunStepsRecord begin(HeldRun run, Step step) {
    RunStepsRecord row = run.visit(step.name(), HeldRun.WHOLE);
    Scope scope = run.scope();
    try {
      if (step.condition() != null && !step.condition().holds(scope)) {
        row.setResult(null);
        row.setErrorCode(null);
        run.move(row, StepStatus.SKIPPED, null);
        return row;
      }
      setTask(
          row,
          step.forEach() == null ? step.work().task().fill(scope) : items(step.forEach(), scope));
    } catch (Failure unusable) {
      end(run, row, Ending.of(unusable));
      return row;
    }
    if (step.forEach() == null) {
      attempt(run, step, row);
    } else {
      run.move(row, StepStatus.RUNNING, null);
      new ForEach(this, run, step, row).advance();
    }
    return row;
  }

  /** Takes an open step, or an item, as far as it can go now. */
  public void advance(HeldRun run, Step step, RunStepsRecord row) {
    boolean due = row.getDueAt() != null && !row.getDueAt().isAfter(run.now());
    if (isLoop(step, row)) {
      new ForEach(this, run, step, row).advance();
    } else if (StepStatus.of(row) == StepStatus.PENDING) {
      if (due || row.getDueAt() == null) {
        attempt(run, step, row);
      }
    } else if (step.work().kind() == Work.Kind.SLEEP) {
      if (due) {
        end(run, row, Ending.succeeded());
      }
    } else {
      look(run, step, row, due);
    }
  }

  /** Ends an open step, or an item, where it stands. */
  public void stop(HeldRun run, Step step, RunStepsRecord row) {
    if (StepStatus.of(row) == StepStatus.PENDING) {
      CardAttempts.leave(run, row);
    } else if (!isLoop(step, row) && step.work().kind() != Work.Kind.SLEEP) {
      var _ = attemptsOf(step).cancel(run, row);
    }
    run.move(row, StepStatus.STOPPED, null);
  }

  /** Opens a step that failed or was stopped again, with all its retries. */
  public void reopen(HeldRun run, Step step, RunStepsRecord row) {
    if (row.getTask() == null) {
      // It failed before it had a task, so it has done nothing.
      var _ = begin(run, step);
      return;
    }
    if (isLoop(step, row)) {
      new ForEach(this, run, step, row).reopen();
      run.move(row, StepStatus.RUNNING, null);
    } else {
      // A sub-run goes on where it failed, which takes an attempt that is not the first.
      row.setAttempt(row.getChildRun() != null && row.getAttempt() > 0 ? 1 : 0);
      run.move(row, StepStatus.PENDING, null);
    }
  }

  /** Begins one item of a for-each. */
  void begin(HeldRun run, Step step, RunStepsRecord row, Scope scope) {
    try {
      setTask(row, step.work().task().fill(scope));
    } catch (Failure unusable) {
      end(run, row, Ending.of(unusable));
      return;
    }
    attempt(run, step, row);
  }

  void end(HeldRun run, RunStepsRecord row, Ending ending) {
    row.setResult(Json.write(ending.result()));
    row.setErrorCode(ending.errorCode());
    run.move(row, ending.errorCode() == null ? StepStatus.SUCCEEDED : StepStatus.FAILED, null);
  }

  static String describe(RunStepsRecord row) {
    return "%s%s of %s"
        .formatted(
            row.getStep(),
            row.getItem() == HeldRun.WHOLE ? "" : "[" + row.getItem() + "]",
            row.getRunId());
  }

  private void attempt(HeldRun run, Step step, RunStepsRecord row) {
    boolean waited =
        StepStatus.of(row) == StepStatus.PENDING && !row.touched() && row.getDueAt() == null;
    switch (Repeats.clear(run, step, row)) {
      case CLEAR -> {
        try {
          start(run, step, row);
        } catch (Failure refused) {
          end(run, row, Ending.of(refused));
        }
      }
      case NOT_YET -> {
        if (!waited || row.touched()) {
          run.move(row, StepStatus.PENDING, null);
        }
      }
      case REFUSED ->
          end(
              run,
              row,
              Ending.failed(
                  "repeat_refused",
                  "The last attempt's outcome is unknown, and a person refused to repeat it."));
    }
  }

  private void start(HeldRun run, Step step, RunStepsRecord row) {
    row.setAttempt(row.getAttempt() + 1);
    row.setOverdue(false);
    row.setErrorCode(null);
    switch (step.work().kind()) {
      case NOTHING -> end(run, row, Ending.succeeded());
      case SET -> {
        ObjectNode vars = (ObjectNode) Json.MAPPER.readTree(run.row().getVars());
        run.row().setVars(bounded(vars.setAll((ObjectNode) Json.MAPPER.readTree(row.getTask()))));
        end(run, row, Ending.succeeded());
      }
      case SLEEP ->
          run.move(row, StepStatus.WAITING, run.now().plusMillis(Long.parseLong(row.getTask())));
      case PROMPT, RUN, TOOL, APPROVAL, SIGN_OFF, SCENARIO, EVENT -> {
        StepStatus status = attemptsOf(step).begin(run, step, row);
        run.move(row, status, step.timeout() == null ? null : run.now().plus(step.timeout()));
        if (step.work().kind() == Work.Kind.EVENT) {
          look(run, step, row, false);
        }
      }
    }
  }

  private void look(HeldRun run, Step step, RunStepsRecord row, boolean due) {
    Attempts attempts = attemptsOf(step);
    Optional<Ending> ending = attempts.ending(run, row);
    if (ending.isPresent()) {
      conclude(
          run,
          step,
          row,
          row.getOverdue() && ending.get().errorCode() != null ? timedOut() : ending.get());
    } else if (due && attempts.cancel(run, row)) {
      conclude(run, step, row, timedOut());
    } else if (due) {
      row.setOverdue(true);
      row.setDueAt(null);
      row.update();
    }
  }

  void conclude(HeldRun run, Step step, RunStepsRecord row, Ending ending) {
    if (ending.errorCode() == null
        || NEVER_RETRIED.contains(ending.errorCode())
        || row.getAttempt() > step.retries()) {
      end(run, row, ending);
    } else {
      row.setResult(Json.write(ending.result()));
      row.setErrorCode(ending.errorCode());
      run.move(row, StepStatus.PENDING, run.now().plus(step.retryDelay()));
    }
  }

  private Attempts attemptsOf(Step step) {
    return switch (step.work().kind()) {
      case PROMPT, RUN, TOOL -> turns;
      case APPROVAL, SIGN_OFF -> cards;
      case EVENT -> events;
      case SCENARIO -> subRuns;
      case SLEEP, SET, NOTHING ->
          throw new IllegalArgumentException(step.name() + " makes no attempts");
    };
  }

  private static boolean isLoop(Step step, RunStepsRecord row) {
    return step.forEach() != null && row.getItem() == HeldRun.WHOLE;
  }

  private static Ending timedOut() {
    return Ending.failed(Ending.TIMED_OUT, "It did not end within its timeout.");
  }

  private static JsonNode items(Expression list, Scope scope) {
    JsonNode items = list.evaluate(scope);
    if (!items.isArray() || items.size() > MOST_ITEMS) {
      throw list.failed("for-each takes a list of at most " + MOST_ITEMS + " items.");
    }
    return items;
  }

  private static void setTask(RunStepsRecord row, JsonNode task) {
    row.setTask(bounded(task));
  }

  /** A loop could otherwise grow a value until it cannot be stored or read. */
  public static String bounded(JsonNode value) {
    String json = Json.write(value);
    if (json.length() > LONGEST_TASK || OutputSchema.depth(value) > 80) {
      throw Failure.tooLarge(
          "value_too_large", "A value in a run is at most 1 MiB of JSON, and 80 levels deep.");
    }
    return json;
  }
}
