package dev.reeve.automation.trial;

import static dev.reeve.migrations.jooq.Tables.EVENTS;
import static dev.reeve.migrations.jooq.Tables.RUNS;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static java.util.Objects.requireNonNullElse;

import dev.reeve.agent.turn.TurnDriver;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.Served;
import dev.reeve.record.session.SessionId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Record2;

/** What the journals of a run's sessions say, with those of its sub-runs and of their children. */
final class Evidence {
  /** A shorter line could turn up in any output. */
  private static final int SHORTEST_MARK = 20;

  private final DSLContext sql;
  private final List<String> sessions;

  Evidence(DSLContext sql, String run) {
    this.sql = sql;
    sessions = sessionsOfRun(run).toList();
  }

  <T extends Event> Stream<T> events(Class<T> type) {
    return stored(type).stream().map(event -> Json.read(event.value2(), type));
  }

  /** Whether a pause or a crash took some of its time. */
  boolean wasHeldUp() {
    return events(Event.TurnResting.class).findAny().isPresent()
        || events(Event.Notice.class).anyMatch(TurnDriver.INTERRUPTED::equals);
  }

  static Trial.Route route(Event.ModelAnswered answer) {
    Served served = requireNonNullElse(answer.served(), Served.UNREPORTED);
    return new Trial.Route(
        answer.runtime(), served.model(), served.provider(), served.quantisation());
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
        .where(
            EVENTS.OWNER.in(sessions.stream().map(id -> new SessionId(id).owner()).toList()),
            Journal.ofType(type))
        .fetch();
  }

  private Stream<String> sessionsOfRun(String run) {
    return Stream.concat(
        family(SESSIONS.ID.between(run + ".", run + "/").and(SESSIONS.RUN_PLACE.isNotNull())),
        sql.select(RUNS.ID).from(RUNS).where(RUNS.PARENT.eq(run)).fetch(RUNS.ID).stream()
            .flatMap(this::sessionsOfRun));
  }

  private Stream<String> family(Condition eldest) {
    List<String> ids = sql.select(SESSIONS.ID).from(SESSIONS).where(eldest).fetch(SESSIONS.ID);
    return ids.isEmpty()
        ? Stream.empty()
        : Stream.concat(ids.stream(), family(SESSIONS.PARENT.in(ids)));
  }
}
