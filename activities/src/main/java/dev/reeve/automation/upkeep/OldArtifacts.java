package dev.reeve.automation.upkeep;

import static dev.reeve.migrations.jooq.Tables.ARTIFACTS;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.select;

import dev.reeve.base.db.Cascade;
import dev.reeve.base.db.Database;
import dev.reeve.control.conversation.SessionFolders;
import dev.reeve.record.session.Erasure;
import dev.reeve.record.session.SessionId;
import java.time.Instant;
import java.util.List;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;

/** The artifacts of sessions that have long been idle, and the old details of internal errors. */
record OldArtifacts(Database database, SessionFolders folders) {
  private static final String SESSION = "session/";
  private static final Field<String> OWNER = inline(SESSION).concat(SESSIONS.ID);
  private static final int SESSIONS_AT_ONCE = 200;

  int count(Instant before) {
    return database.sql().fetchCount(ARTIFACTS, ofNoSession(before))
        + database
            .sql()
            .fetchCount(
                ARTIFACTS,
                ARTIFACTS.OWNER.in(select(OWNER).from(SESSIONS).where(Unused.family(before))));
  }

  int delete(Instant before) {
    int total = database.transaction(transaction -> delete(transaction, ofNoSession(before)));
    int batch;
    do {
      batch = database.transaction(transaction -> deleteOfSomeSessions(transaction, before));
      total += batch;
    } while (batch > 0);
    return total;
  }

  /** The lock keeps a turn from beginning. It would store the files that are left anew. */
  private int deleteOfSomeSessions(DSLContext transaction, Instant before) {
    List<SessionId> sessions =
        transaction
            .select(SESSIONS.ID)
            .from(SESSIONS)
            .where(Unused.family(before), OWNER.in(select(ARTIFACTS.OWNER).from(ARTIFACTS)))
            // Unlike the subqueries, these are judged again on a row that has just changed.
            .and(SESSIONS.UPDATED_AT.le(before))
            .and("sessions.status = 'idle'")
            .limit(SESSIONS_AT_ONCE)
            .forNoKeyUpdate()
            .skipLocked()
            .fetch(row -> new SessionId(row.value1()));
    sessions.forEach(folders::discardArtifacts);
    return delete(
        transaction, ARTIFACTS.OWNER.in(sessions.stream().map(SessionId::owner).toList()));
  }

  private static int delete(DSLContext transaction, Condition which) {
    int count = transaction.fetchCount(ARTIFACTS, which);
    if (count > 0) {
      var cascade = new Cascade(transaction);
      cascade.delete(ARTIFACTS.getName(), which);
      Erasure.deleteBlobs(transaction, cascade, List.of());
    }
    return count;
  }

  private static Condition ofNoSession(Instant before) {
    return ARTIFACTS
        .CREATED_AT
        .le(before)
        .andNot(ARTIFACTS.OWNER.startsWith(SESSION))
        .and("artifacts.owner not in (" + Unused.EVIDENCE + ")");
  }
}
