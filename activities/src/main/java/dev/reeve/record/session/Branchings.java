package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.EVENTS;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.val;

import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.SessionsRecord;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Stores forks. */
public final class Branchings {
  /**
   * A session to be, with its origin's events up to the end of a turn.
   *
   * @param runtime null for the origin's
   * @param note what its agent is told first
   */
  public record Fork(
      SessionId id,
      SessionId origin,
      int turn,
      Workstyle style,
      @Nullable String runtime,
      String note) {}

  private final Database database;

  public Branchings(Database database) {
    this.database = database;
  }

  /**
   * Runs {@code last} once the id is certain to be the fork's. If that throws, nothing is stored.
   */
  public void store(Fork fork, Runnable last) {
    var _ =
        database.transaction(transaction -> {
          // A journal is replayed only from its second epoch on.
          var _ = Journal.claim(transaction, fork.id().owner());
          SessionsRecord origin = Turns.lock(transaction, fork.origin());
          int created =
              EmptySessions.insert(transaction, fork.id(), origin.getRole(), fork.style())
                  .set(SESSIONS.TURN, fork.turn())
                  .set(SESSIONS.LAST_TURN, fork.turn())
                  .set(SESSIONS.LAST_INPUT, origin.getLastInput())
                  .set(
                      SESSIONS.RUNTIME,
                      fork.runtime() == null ? origin.getRuntime() : fork.runtime())
                  .set(SESSIONS.CONFINES, origin.getConfines())
                  .set(SESSIONS.FORKED_FROM, origin.getId())
                  .set(SESSIONS.FORKED_AT_TURN, fork.turn())
                  .onConflict(SESSIONS.ID)
                  .doNothing()
                  .execute();
          if (created == 0) {
            throw taken(fork.id());
          }
          copyEvents(transaction, fork);
          last.run();
          return created;
        });
  }

  public static Failure taken(SessionId id) {
    return Failure.conflict(
        "session_exists", "There is a session " + id.value() + " already. Choose another id.");
  }

  private static void copyEvents(DSLContext transaction, Fork fork) {
    // Sequences have no gaps, and turns only rise.
    int copied =
        transaction
            .insertInto(
                EVENTS,
                EVENTS.OWNER,
                EVENTS.SEQUENCE,
                EVENTS.TURN,
                EVENTS.TYPE,
                EVENTS.AT,
                EVENTS.DATA)
            .select(
                select(
                        val(fork.id().owner()),
                        EVENTS.SEQUENCE,
                        EVENTS.TURN,
                        EVENTS.TYPE,
                        EVENTS.AT,
                        EVENTS.DATA)
                    .from(EVENTS)
                    .where(EVENTS.OWNER.eq(fork.origin().owner()), EVENTS.TURN.le(fork.turn())))
            .execute();
    transaction
        .insertInto(EVENTS)
        .set(EVENTS.OWNER, fork.id().owner())
        .set(EVENTS.SEQUENCE, copied + 1L)
        .set(EVENTS.TURN, fork.turn())
        .set(EVENTS.TYPE, Journal.typeOf(Event.AgentTold.class))
        .set(EVENTS.DATA, Json.write(new Event.AgentTold(fork.note())))
        .execute();
  }
}
