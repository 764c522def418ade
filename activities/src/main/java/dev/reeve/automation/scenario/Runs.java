package dev.reeve.automation.scenario;

import static dev.reeve.migrations.jooq.Tables.RUNS;
import static dev.reeve.migrations.jooq.Tables.RUN_SIGNALS;

import dev.reeve.automation.step.HeldRun;
import dev.reeve.automation.step.StepReader;
import dev.reeve.automation.step.Steps;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.config.Suggestion;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.redis.Bus;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.journal.Topics;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.record.session.RunPlace;
import dev.reeve.workflows.session.Progress;
import dev.reeve.workflows.session.Standing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Starts and steers runs. Each change is stored first, and needs neither Temporal nor a worker. */
public final class Runs {
  private static final int LONGEST_KEY = 500;
  private static final int MOST_UNTAKEN_SIGNALS = 1_000;

  private final Database database;
  private final Outbox outbox;
  private final Bus bus;
  private final RunDriver driver;
  private final RunSetup setup;

  public Runs(Database database, Outbox outbox, Bus bus, RunDriver driver, RunSetup setup) {
    this.database = database;
    this.outbox = outbox;
    this.bus = bus;
    this.driver = driver;
    this.setup = setup;
  }

  public void whenEnded(RunListener listener) {
    driver.whenEnded(listener);
  }

  /** Returns once the run is durable. */
  public Run start(Start start) {
    checkKey(start.idempotencyKey());
    String digest =
        Digests.of(
            Json.write(
                Arrays.asList(
                    start.scenario(),
                    start.project(),
                    start.revision(),
                    Json.canonical(start.inputs()))));
    Optional<Run> earlier = earlier(start, digest);
    if (earlier.isPresent()) {
      return earlier.get();
    }
    RunsRecord row = setup.draft(start);
    row.setIdempotencyKey(start.idempotencyKey());
    row.setRequestDigest(digest);
    List<Outbox.Letter> letters = new ArrayList<>();
    Optional<Run> created =
        database.transaction(transaction ->
            transaction.insertInto(RUNS).set(row).onConflictDoNothing().execute() == 0
                ? Optional.empty()
                : Optional.of(
                    HeldRun.change(transaction, letters, row.getId(), RunDriver::announce)));
    outbox.send(letters);
    return created.or(() -> earlier(start, digest)).orElseThrow();
  }

  public Run get(String id) {
    return Run.of(row(id));
  }

  /** Newest first. */
  public Page<Run> list(@Nullable String scenario, Run.@Nullable Status status, Paging paging) {
    return paging.fetch(
        database
            .sql()
            .selectFrom(RUNS)
            .where(
                scenario == null ? DSL.noCondition() : RUNS.SCENARIO.eq(scenario),
                status == null ? DSL.noCondition() : RUNS.STATUS.eq(Words.of(status))),
        RUNS.POSITION,
        Run::of);
  }

  public RunGraph graph(String id) {
    RunsRecord row = row(id);
    return new RunGraphs(database.sql()).of(row, driver.scenarioOf(row));
  }

  /** Stops its steps and withdraws its cards. It does nothing to a run that has ended. */
  public Run stop(String id) {
    return change(id, driver::stop);
  }

  /** Goes on from the steps that failed or were stopped, on the same revision and inputs. */
  public Run retry(String id) {
    return change(
        id,
        run -> {
          Run seen = Run.of(run.row());
          requireTopmost(run.row(), "Retry");
          if (seen.status() != Run.Status.FAILED && seen.status() != Run.Status.STOPPED) {
            throw Failure.conflict(
                "run_not_failed",
                "%s is %s. Only a failed or stopped run can be retried."
                    .formatted(id, Words.of(seen.status())));
          }
          if (FlowCourse.ENDED_IN_FAILURE.equals(seen.errorCode())) {
            throw Failure.conflict(
                "run_at_its_end",
                id
                    + " has reached an end of its flow, so nothing is left to retry. Start a new run.");
          }
          return driver.retry(run);
        });
  }

  /** Stores an event for the run, which keeps it until a step waits for it. */
  public Run signal(String id, String event, JsonNode data, @Nullable String idempotencyKey) {
    checkKey(idempotencyKey);
    List<String> awaited = driver.scenarioOf(row(id)).events();
    if (!awaited.contains(event)) {
      throw Failure.invalid(
          "unknown_event",
          "No step of %s waits for \"%.64s\". %s"
              .formatted(id, event, Suggestion.among(event, awaited)));
    }
    String stored = Steps.bounded(data);
    return change(
        id,
        run -> {
          Condition mine = RUN_SIGNALS.RUN_ID.eq(id);
          if (idempotencyKey != null
              && run.sql()
                  .fetchExists(RUN_SIGNALS, mine, RUN_SIGNALS.IDEMPOTENCY_KEY.eq(idempotencyKey))) {
            return Run.of(run.row());
          }
          if (run.row().getEndedAt() != null) {
            throw Failure.conflict("run_ended", id + " has ended.");
          }
          if (run.sql().fetchCount(RUN_SIGNALS, mine, DSL.not(DSL.condition(RUN_SIGNALS.TAKEN)))
              >= MOST_UNTAKEN_SIGNALS) {
            throw Failure.tooLarge(
                "too_many_events",
                id + " already has " + MOST_UNTAKEN_SIGNALS + " events that no step has taken.");
          }
          run.sql()
              .insertInto(
                  RUN_SIGNALS,
                  RUN_SIGNALS.RUN_ID,
                  RUN_SIGNALS.NAME,
                  RUN_SIGNALS.DATA,
                  RUN_SIGNALS.IDEMPOTENCY_KEY)
              .values(id, event, stored, idempotencyKey)
              .execute();
          run.record("run.signalled", Map.of("event", event));
          run.post(Decisions.WAKE, run.owner());
          return Run.of(run.row());
        });
  }

  Standing advance(String id) throws InterruptedException {
    // A scenario is compiled ahead of the lock, which a slow holder would lose.
    var _ = driver.scenarioOf(id);
    try {
      setup.makeWorktree(id);
    } catch (Failure impossible) {
      return change(
          id,
          run -> {
            if (run.row().getEndedAt() == null) {
              driver.fail(run, impossible.code(), impossible.getMessage());
            }
            return Standing.of(Progress.IDLE);
          });
    }
    return change(id, driver::advance);
  }

  private <T> T change(String id, Function<HeldRun, T> work) {
    requireForm(id);
    T result = HeldRun.change(database, outbox, id, work);
    bus.publish(Topics.stored(RunPlace.OWNER_PREFIX + id), "");
    return result;
  }

  private RunsRecord row(String id) {
    requireForm(id);
    return database
        .sql()
        .fetchOptional(RUNS, RUNS.ID.eq(id))
        .orElseThrow(() -> HeldRun.notFound(id));
  }

  static void requireTopmost(RunsRecord run, String verb) {
    if (run.getParent() != null) {
      throw Failure.conflict(
          "run_is_a_step",
          "%s is a step of %s. %s that.".formatted(run.getId(), run.getParent(), verb));
    }
  }

  private static void requireForm(String id) {
    if (!StepReader.NAME.matcher(id).matches()) {
      throw HeldRun.notFound(id);
    }
  }

  private Optional<Run> earlier(Start start, String digest) {
    return Optional.ofNullable(start.idempotencyKey())
        .flatMap(key -> database.sql().fetchOptional(RUNS, RUNS.IDEMPOTENCY_KEY.eq(key)))
        .map(row -> {
          if (!row.getRequestDigest().equals(digest)) {
            throw Failure.conflict(
                "idempotency_key_reused",
                "That Idempotency-Key already started another run, " + row.getId() + ".");
          }
          return Run.of(row);
        });
  }

  private static void checkKey(@Nullable String key) {
    if (key != null && (key.isBlank() || key.length() > LONGEST_KEY)) {
      throw Failure.invalid(
          "invalid_request", "An Idempotency-Key is 1 to " + LONGEST_KEY + " characters.");
    }
  }
}
