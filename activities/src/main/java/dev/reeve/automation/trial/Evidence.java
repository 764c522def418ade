package dev.reeve.automation.trial;

import static dev.reeve.migrations.jooq.Tables.EVENTS;
import static dev.reeve.migrations.jooq.Tables.RUNS;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reeve.agent.turn.TurnDriver;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.Served;
import dev.reeve.record.session.SessionId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.Record2;

/** What the journals of a run's sessions say, with those of its sub-runs and of their children. */
final class Evidence {
  /** A shorter line could turn up in any output. */
  private static final int SHORTEST_MARK = 20;

  private final DSLContext sql;

  /** For each session's owner, the role of the step that it works for. */
  private final Map<String, String> roles = new HashMap<>();

  Evidence(DSLContext sql, String run) {
    this.sql = sql;
    collect(run);
  }

  <T extends Event> Stream<T> events(Class<T> type) {
    return stored(type).stream().map(event -> Json.read(event.value2(), type));
  }

  /** Whether a pause or a crash took some of its time. */
  boolean wasHeldUp() {
    return events(Event.TurnResting.class).findAny().isPresent()
        || events(Event.Notice.class).anyMatch(TurnDriver.INTERRUPTED::equals);
  }

  /** Those of the agents' own calls, and not of the policy model's or a compaction's. */
  List<Trial.Route> routes() {
    List<Trial.Route> routes = new ArrayList<>();
    for (var event : stored(Event.ModelAnswered.class)) {
      var answer = Json.read(event.value2(), Event.ModelAnswered.class);
      if (answer.purpose() == Event.ModelAnswered.Purpose.AGENT
          || answer.purpose() == Event.ModelAnswered.Purpose.RUNNER) {
        Served served = requireNonNullElse(answer.served(), Served.UNREPORTED);
        routes.add(
            new Trial.Route(
                requireNonNull(roles.get(event.value1())),
                answer.runtime(),
                served.model(),
                served.provider(),
                served.quantisation()));
      }
    }
    return routes.stream().distinct().toList();
  }

  /** Whether a call that succeeded named the skill's file, or any call gave back its text. */
  boolean loaded(Plan.Skill skill) {
    String file = "skills/" + skill.name() + "/SKILL.md";
    Set<String> reads = new HashSet<>();
    for (var event : stored(Event.ActionStarted.class)) {
      var started = Json.read(event.value2(), Event.ActionStarted.class);
      if (started.summary().contains(file)) {
        reads.add(event.value1() + " " + started.call());
      }
    }
    return stored(Event.ActionFinished.class).stream()
        .anyMatch(event -> {
          var finished = Json.read(event.value2(), Event.ActionFinished.class);
          return (finished.status() == ActionResult.Status.OK
                  && reads.contains(event.value1() + " " + finished.call()))
              || (skill.mark().length() >= SHORTEST_MARK
                  && finished.output().contains(skill.mark()));
        });
  }

  private List<Record2<String, String>> stored(Class<? extends Event> type) {
    return sql.select(EVENTS.OWNER, EVENTS.DATA)
        .from(EVENTS)
        .where(EVENTS.OWNER.in(roles.keySet()), Journal.ofType(type))
        .fetch();
  }

  private void collect(String run) {
    sql.select(SESSIONS.ID, SESSIONS.ROLE)
        .from(SESSIONS)
        .where(
            SESSIONS.ID.between(run + ".", run + "/"),
            SESSIONS.RUN_PLACE.isNotNull(),
            SESSIONS.PARENT.isNull())
        .fetchMap(SESSIONS.ID, SESSIONS.ROLE)
        .forEach(this::collectFamily);
    sql.select(RUNS.ID).from(RUNS).where(RUNS.PARENT.eq(run)).fetch(RUNS.ID).forEach(this::collect);
  }

  private void collectFamily(String session, String role) {
    roles.put(new SessionId(session).owner(), role);
    sql.select(SESSIONS.ID)
        .from(SESSIONS)
        .where(SESSIONS.PARENT.eq(session))
        .fetch(SESSIONS.ID)
        .forEach(child -> collectFamily(child, role));
  }
}
