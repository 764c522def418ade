package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static java.util.Objects.requireNonNull;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.SessionsRecord;
import dev.reeve.record.journal.Usage;
import org.jooq.DSLContext;
import org.jooq.InsertSetMoreStep;

/** Creates sessions ahead of their first message. */
public final class EmptySessions {
  private final Database database;

  public EmptySessions(Database database) {
    this.database = database;
  }

  /**
   * Makes sure that the session exists and has this fence. It is safe to repeat before each
   * message.
   *
   * @throws Failure {@code session_busy} if a turn is open that began without the fence
   */
  public void fence(SessionId id, String role, Workstyle style, Confines.Fence fence) {
    var _ =
        database.transaction(transaction -> {
          insert(transaction, id, role, style).onConflict(SESSIONS.ID).doNothing().execute();
          SessionsRecord session = Turns.lock(transaction, id);
          Confines confines = Confines.of(session);
          if (confines.fences().contains(fence)) {
            return 0;
          }
          if (!session.getStatus().equals(Words.of(Session.Status.IDLE))) {
            throw Failure.conflict(
                "session_busy",
                "The session " + id.value() + " has an open turn, so it cannot be fenced.");
          }
          return transaction
              .update(SESSIONS)
              .set(SESSIONS.CONFINES, Json.write(confines.with(fence)))
              .where(SESSIONS.ID.eq(id.value()))
              .execute();
        });
  }

  /** Part of the transaction that begins a step of a run. */
  public static void create(DSLContext transaction, SessionId id, String role, Workstyle style) {
    insert(transaction, id, role, style)
        .set(SESSIONS.RUN_PLACE, Json.write(requireNonNull(style.runPlace())))
        .execute();
  }

  /** Part of the transaction that creates the session. */
  public static void confine(DSLContext transaction, SessionId id, Confines confines) {
    transaction
        .update(SESSIONS)
        .set(SESSIONS.CONFINES, Json.write(confines))
        .where(SESSIONS.ID.eq(id.value()))
        .execute();
  }

  static InsertSetMoreStep<SessionsRecord> insert(
      DSLContext transaction, SessionId id, String role, Workstyle style) {
    return transaction
        .insertInto(SESSIONS)
        .set(SESSIONS.ID, id.value())
        .set(SESSIONS.ROLE, role)
        .set(SESSIONS.PROJECT, style.project())
        .set(SESSIONS.WORKTREE, style.worktree())
        .set(SESSIONS.PULL_REQUEST, style.pullRequest())
        .set(SESSIONS.STATUS, Words.of(Session.Status.IDLE))
        .set(SESSIONS.TURN, 0)
        .set(SESSIONS.LAST_TURN, 0)
        .set(SESSIONS.LAST_INPUT, 0L)
        .set(SESSIONS.USAGE, Json.write(Usage.NONE));
  }
}
