package dev.reeve.automation.scenario;

import static dev.reeve.migrations.jooq.Tables.APPROVALS;
import static dev.reeve.migrations.jooq.Tables.RUNS;
import static dev.reeve.migrations.jooq.Tables.RUN_STEPS;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static dev.reeve.migrations.jooq.Tables.WAITERS;

import dev.reeve.automation.step.HeldRun;
import dev.reeve.automation.step.Step;
import dev.reeve.automation.step.StepStatus;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.session.RunPlace;
import dev.reeve.record.session.SessionId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Puts a run's scenario, steps, sessions and cards together. */
record RunGraphs(DSLContext sql) {
  RunGraph of(RunsRecord run, Scenario scenario) {
    Map<String, List<RunStepsRecord>> rows =
        sql
            .selectFrom(RUN_STEPS)
            .where(RUN_STEPS.RUN_ID.eq(run.getId()))
            .orderBy(RUN_STEPS.ITEM)
            .fetch()
            .stream()
            .collect(Collectors.groupingBy(RunStepsRecord::getStep));
    List<RunGraph.Node> nodes = new ArrayList<>();
    for (Step step : scenario.steps().values()) {
      List<RunStepsRecord> own = rows.getOrDefault(step.name(), List.of());
      if (own.isEmpty()) {
        nodes.add(
            new RunGraph.Node(
                step.name(),
                null,
                step.work().kind().key(),
                target(step),
                StepStatus.PENDING,
                0,
                0,
                null,
                null,
                null,
                null,
                null,
                null,
                null));
      }
      // An earlier visit may have had more items.
      own.stream()
          .filter(row -> row.getItem() < own.getFirst().getAttempt())
          .forEach(row -> nodes.add(node(step, row)));
    }
    return new RunGraph(Run.of(run), usage(run.getId()), nodes, edges(scenario));
  }

  private RunGraph.Node node(Step step, RunStepsRecord row) {
    String card = row.getEndedAt() == null ? card(row).orElse(null) : null;
    return new RunGraph.Node(
        step.name(),
        row.getItem() == HeldRun.WHOLE ? null : row.getItem(),
        step.work().kind().key(),
        target(step),
        card == null ? StepStatus.of(row) : StepStatus.WAITING,
        row.getVisit(),
        row.getAttempt(),
        row.getSession(),
        row.getChildRun(),
        card,
        row.getDueAt(),
        row.getStartedAt(),
        row.getEndedAt(),
        row.getResult() == null ? null : Json.MAPPER.readTree(row.getResult()));
  }

  private Optional<String> card(RunStepsRecord row) {
    if (row.getCard() != null) {
      return pending(
          WAITERS
              .OWNER
              .eq(RunPlace.OWNER_PREFIX + row.getRunId())
              .and(WAITERS.CALL.eq(row.getCard())));
    }
    if (row.getSession() != null) {
      return pending(WAITERS.OWNER.eq(new SessionId(row.getSession()).owner()));
    }
    return row.getChildRun() == null
        ? Optional.empty()
        : sql
            .fetch(RUN_STEPS, RUN_STEPS.RUN_ID.eq(row.getChildRun()), RUN_STEPS.ENDED_AT.isNull())
            .stream()
            .flatMap(inner -> card(inner).stream())
            .findFirst();
  }

  private Optional<String> pending(Condition waiter) {
    return sql.select(APPROVALS.ID)
        .from(WAITERS.join(APPROVALS).on(APPROVALS.ID.eq(WAITERS.APPROVAL_ID)))
        .where(waiter, Approvals.PENDING)
        .limit(1)
        .fetchOptional(APPROVALS.ID);
  }

  /** The id of a step's session is its run's, a dot, and more. A slash is the next character. */
  static Condition sessionsOf(String run) {
    return SESSIONS.ID.between(run + ".", run + "/").and(SESSIONS.RUN_PLACE.isNotNull());
  }

  private Usage usage(String run) {
    return Stream.concat(
            sql
                .select(SESSIONS.USAGE)
                .from(SESSIONS)
                .where(sessionsOf(run))
                .fetch(session -> Json.read(session.value1(), Usage.class))
                .stream(),
            sql.select(RUNS.ID).from(RUNS).where(RUNS.PARENT.eq(run)).fetch(RUNS.ID).stream()
                .map(this::usage))
        .reduce(Usage.NONE, Usage::plus);
  }

  private static @Nullable String target(Step step) {
    return step.work().target().isEmpty() ? null : step.work().target();
  }

  private static List<RunGraph.Edge> edges(Scenario scenario) {
    Flow flow = scenario.flow();
    return scenario.steps().values().stream()
        .flatMap(step ->
            flow == null
                ? step.needs().stream()
                    .map(need -> new RunGraph.Edge(need, step.name(), null, null))
                : flow.exitsOf(step.name()).transitions().stream()
                    .map(way ->
                        new RunGraph.Edge(
                            step.name(),
                            way.to(),
                            way.on(),
                            way.condition() == null ? null : way.condition().text())))
        .toList();
  }
}
