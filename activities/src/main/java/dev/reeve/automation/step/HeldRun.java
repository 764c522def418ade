package dev.reeve.automation.step;

import static dev.reeve.migrations.jooq.Tables.EVENTS;
import static dev.reeve.migrations.jooq.Tables.RUNS;
import static dev.reeve.migrations.jooq.Tables.RUN_STEPS;

import com.google.common.base.Suppliers;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.record.session.RunPlace;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A run whose row is locked until the transaction ends. Its steps, events, cards and letters change
 * together or not at all, so the row's lock is all the fence that it needs.
 */
public final class HeldRun {
  /** The item number of a step itself. */
  public static final int WHOLE = -1;

  private static final Condition OPEN = RUN_STEPS.ENDED_AT.isNull();

  private final DSLContext sql;
  private final RunsRecord row;
  private final List<Outbox.Letter> letters;
  private final List<Map.Entry<String, Object>> events = new ArrayList<>();
  private final Instant now = Instant.now();
  private final Supplier<JsonNode> inputs;

  private HeldRun(DSLContext sql, RunsRecord row, List<Outbox.Letter> letters) {
    this.sql = sql;
    this.row = row;
    this.letters = letters;
    inputs = Suppliers.memoize(() -> Json.MAPPER.readTree(row.getInputs()));
  }

  /** Does the work in a transaction of its own, and then sends its letters. */
  public static <T> T change(
      Database database, Outbox outbox, String id, Function<HeldRun, T> work) {
    List<Outbox.Letter> letters = new ArrayList<>();
    T result = database.transaction(transaction -> change(transaction, letters, id, work));
    outbox.send(letters);
    return result;
  }

  /** Within a transaction whose owner sends the letters. */
  public static <T> T change(
      DSLContext transaction, List<Outbox.Letter> letters, String id, Function<HeldRun, T> work) {
    RunsRecord row =
        transaction
            .selectFrom(RUNS)
            .where(RUNS.ID.eq(id))
            .forNoKeyUpdate()
            .fetchOptional()
            .orElseThrow(() -> notFound(id));
    var run = new HeldRun(transaction, row, letters);
    T result = work.apply(run);
    run.flush();
    return result;
  }

  public static Failure notFound(String id) {
    return Failure.notFound("run_not_found", "There is no run %.64s.".formatted(id));
  }

  /** Changes one of its sub-runs too. A run is always locked before those. */
  public <T> T change(String child, Function<HeldRun, T> work) {
    return change(sql, letters, child, work);
  }

  public DSLContext sql() {
    return sql;
  }

  public RunsRecord row() {
    return row;
  }

  public String owner() {
    return RunPlace.OWNER_PREFIX + row.getId();
  }

  public Instant now() {
    return now;
  }

  public void post(String kind, String payload) {
    post(Outbox.add(sql, kind, List.of(payload)));
  }

  public void post(List<Outbox.Letter> added) {
    letters.addAll(added);
  }

  /** Adds an event to the run's journal. */
  public void record(String type, Object data) {
    events.add(Map.entry(type, data));
  }

  public Optional<RunStepsRecord> find(String step, int item) {
    return sql.fetchOptional(RUN_STEPS, mine(), RUN_STEPS.STEP.eq(step), RUN_STEPS.ITEM.eq(item));
  }

  /** The steps that have begun and not ended, with their items. */
  public List<RunStepsRecord> open() {
    return sql.selectFrom(RUN_STEPS)
        .where(mine(), OPEN)
        .orderBy(RUN_STEPS.STARTED_AT, RUN_STEPS.STEP, RUN_STEPS.ITEM)
        .fetch();
  }

  /** Of each step that has begun. It reads no result. */
  public Map<String, StepStatus> statuses() {
    return sql.select(RUN_STEPS.STEP, RUN_STEPS.STATUS)
        .from(RUN_STEPS)
        .where(mine(), RUN_STEPS.ITEM.eq(WHOLE))
        .fetchMap(RUN_STEPS.STEP, step -> Words.to(StepStatus.class, step.value2()));
  }

  public Scope scope() {
    return new Scope(
        variable ->
            switch (variable) {
              case "inputs" -> inputs.get();
              case "vars" -> Json.MAPPER.readTree(row.getVars());
              case "run" ->
                  Json.MAPPER
                      .createObjectNode()
                      .put("id", row.getId())
                      .put("scenario", row.getScenario())
                      .put("revision", row.getRevision())
                      .put("project", row.getProject());
              default -> null;
            },
        step ->
            find(step, WHOLE)
                .map(HeldRun::resultOf)
                .orElseGet(() ->
                    Json.MAPPER.createObjectNode().put("status", "pending").put("visits", 0)));
  }

  /** What expressions see of a step. */
  public static ObjectNode resultOf(RunStepsRecord step) {
    ObjectNode result =
        step.getResult() == null
            ? Json.MAPPER.createObjectNode()
            : (ObjectNode) Json.MAPPER.readTree(step.getResult());
    return result.put("status", step.getStatus()).put("visits", step.getVisit());
  }

  /** The row for a new visit. It keeps its last result, and what its last attempt left in doubt. */
  RunStepsRecord visit(String step, int item) {
    RunStepsRecord visited =
        find(step, item)
            .orElseGet(() -> {
              RunStepsRecord first = sql.newRecord(RUN_STEPS);
              first.setRunId(row.getId());
              first.setStep(step);
              first.setItem(item);
              first.setVisit(0);
              first.setStatus(Words.of(StepStatus.PENDING));
              return first;
            });
    if (StepStatus.of(visited) == StepStatus.SUCCEEDED) {
      visited.setSession(null);
      visited.setChildRun(null);
    }
    visited.setVisit(visited.getVisit() + 1);
    visited.setAttempt(0);
    visited.setTask(null);
    visited.setOverdue(false);
    visited.setStartedAt(now);
    return visited;
  }

  /** Stores the step with this status, and journals that. */
  void move(RunStepsRecord step, StepStatus status, @Nullable Instant dueAt) {
    step.setStatus(Words.of(status));
    step.setDueAt(dueAt);
    step.setEndedAt(status.hasEnded() ? now : null);
    step.store();
    record("step.changed", StepChange.of(step));
  }

  /** A name for an attempt or a card that the run has not used before. */
  String freshName(RunStepsRecord step) {
    row.setAttempts(row.getAttempts() + 1);
    return row.getId() + "." + step.getStep() + "." + row.getAttempts();
  }

  Condition mine() {
    return RUN_STEPS.RUN_ID.eq(row.getId());
  }

  private void flush() {
    if (!events.isEmpty()) {
      var insert =
          sql.insertInto(
              EVENTS, EVENTS.OWNER, EVENTS.SEQUENCE, EVENTS.TURN, EVENTS.TYPE, EVENTS.DATA);
      for (Map.Entry<String, Object> event : events) {
        row.setLastSequence(row.getLastSequence() + 1);
        insert =
            insert.values(
                owner(), row.getLastSequence(), 0, event.getKey(), Json.write(event.getValue()));
      }
      insert.execute();
    }
    row.update();
  }
}
