package dev.reeve.automation.step;

import static dev.reeve.migrations.jooq.Tables.EVENTS;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;

import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.session.Children;
import dev.reeve.record.session.EmptySessions;
import dev.reeve.record.session.RunPlace;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Workstyle;
import java.util.Optional;
import org.jooq.DSLContext;

/**
 * Makes each attempt of an agent turn, a command or a tool call the one turn of a new session. So
 * the gate, the journal, budgets and the pause bind it as they do any turn.
 */
final class TurnAttempts implements Attempts {
  @Override
  public StepStatus begin(HeldRun run, Step step, RunStepsRecord row) {
    var session = new SessionId(run.freshName(row));
    EmptySessions.create(run.sql(), session, step.role(), styleOf(run.row()));
    Isolation.of(run.row())
        .ifPresent(isolation -> EmptySessions.confine(run.sql(), session, isolation.confines()));
    row.setSession(session.value());
    run.post(StepSessions.SUBMIT, session.value());
    return StepStatus.RUNNING;
  }

  @Override
  public Optional<Ending> ending(HeldRun run, RunStepsRecord row) {
    var session = new SessionId(row.getSession());
    Optional<Ending> ending = endOfTurn(run.sql(), session).map(TurnAttempts::ending);
    if (ending.isPresent() || exists(run.sql(), session)) {
      return ending;
    }
    return Optional.of(Ending.failed(Ending.UNKNOWN, "The step's session was deleted."));
  }

  @Override
  public boolean cancel(HeldRun run, RunStepsRecord row) {
    run.post(Children.STOP, new SessionId(row.getSession()).owner());
    return false;
  }

  static Workstyle styleOf(RunsRecord run) {
    return new Workstyle(
        run.getProject(),
        run.getWorktree(),
        false,
        null,
        new RunPlace(
            run.getId(),
            run.getWorkspace(),
            run.getRevision(),
            Isolation.of(run).map(Isolation::skillsOf).orElse(null)));
  }

  /** Whether its turn may still have effects. */
  static boolean isWorking(DSLContext sql, SessionId session) {
    return sql.fetchExists(
        SESSIONS,
        SESSIONS.ID.eq(session.value()),
        SESSIONS.TURN.eq(Children.TASK_TURN),
        SESSIONS.STATUS.ne(Words.of(Session.Status.IDLE)));
  }

  /** Whether one of its calls may or may not have taken effect. */
  static boolean leftDoubt(DSLContext sql, SessionId session) {
    // Within a JSON string these quotes would be escaped, so no output can pass for the field.
    return !exists(sql, session)
        || endOfTurn(sql, session)
            .filter(turn -> Ending.UNKNOWN.equals(turn.errorCode()))
            .isPresent()
        || sql.fetchExists(
            EVENTS,
            EVENTS.OWNER.eq(session.owner()),
            Journal.ofType(Event.ActionFinished.class),
            EVENTS.DATA.contains("\"status\":\"unknown\""));
  }

  private static boolean exists(DSLContext sql, SessionId session) {
    return sql.fetchExists(SESSIONS, SESSIONS.ID.eq(session.value()));
  }

  private static Optional<Event.TurnEnded> endOfTurn(DSLContext sql, SessionId session) {
    return sql.select(EVENTS.DATA)
        .from(EVENTS)
        .where(
            EVENTS.OWNER.eq(session.owner()),
            Journal.ofType(Event.TurnEnded.class),
            EVENTS.TURN.eq(Children.TASK_TURN))
        .fetchOptional(event -> Json.read(event.value1(), Event.TurnEnded.class));
  }

  private static Ending ending(Event.TurnEnded turn) {
    return switch (turn.status()) {
      case COMPLETED -> Ending.succeeded().with("text", turn.text()).with("outputs", turn.output());
      case FAILED -> Ending.failed(String.valueOf(turn.errorCode()), String.valueOf(turn.error()));
      case STOPPED -> Ending.failed(Steps.STOPPED, "The step's session was stopped.");
    };
  }
}
