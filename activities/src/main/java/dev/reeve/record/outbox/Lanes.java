package dev.reeve.record.outbox;

import static dev.reeve.migrations.jooq.Tables.OUTBOX;
import static org.jooq.impl.DSL.currentInstant;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.inline;

import dev.reeve.base.db.Database;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;

/**
 * The outbox's ordered letters of one kind. A letter waits for those before it in its lane, so only
 * one process may deliver a kind at a time.
 */
public final class Lanes {
  /** The first letter of a lane. */
  public record Head(long id, String lane, String payload, int attempts) {}

  private static final Field<Boolean> IS_DUE = field(OUTBOX.DUE_AT.le(currentInstant())).as("due");

  private final Database database;
  private final String kind;

  public Lanes(Database database, String kind) {
    this.database = database;
    this.kind = kind;
  }

  public void add(DSLContext transaction, String lane, String payload, Duration delay) {
    transaction
        .insertInto(OUTBOX)
        .set(OUTBOX.KIND, kind)
        .set(OUTBOX.LANE, lane)
        .set(OUTBOX.PAYLOAD, payload)
        .set(OUTBOX.DUE_AT, Database.fromNow(delay))
        .execute();
  }

  /** The lanes whose first letter is due. */
  public List<String> due() {
    var heads =
        database
            .sql()
            .select(OUTBOX.LANE, IS_DUE)
            .distinctOn(OUTBOX.LANE)
            .from(OUTBOX)
            .where(ofKind())
            .orderBy(OUTBOX.LANE, OUTBOX.ID)
            .asTable();
    return database.sql().selectFrom(heads).where(heads.field(IS_DUE)).fetch(OUTBOX.LANE);
  }

  /** Empty unless the lane's first letter is due. */
  public Optional<Head> next(String lane) {
    return database
        .sql()
        .select(OUTBOX.ID, OUTBOX.PAYLOAD, OUTBOX.ATTEMPTS, IS_DUE)
        .from(OUTBOX)
        .where(ofKind(), OUTBOX.LANE.eq(lane))
        .orderBy(OUTBOX.ID)
        .limit(inline(1))
        .fetchOptional()
        .filter(row -> row.value4())
        .map(row -> new Head(row.value1(), lane, row.value2(), row.value3()));
  }

  /** Holds up the letter's whole lane, and counts an attempt. */
  public void postpone(Head letter, Duration wait) {
    database
        .sql()
        .update(OUTBOX)
        .set(OUTBOX.ATTEMPTS, OUTBOX.ATTEMPTS.plus(1))
        .set(OUTBOX.DUE_AT, Database.fromNow(wait))
        .where(OUTBOX.ID.eq(letter.id()))
        .execute();
  }

  /** Keeps how far a delivery has come, for the attempt after a crash. */
  public void rewrite(Head letter, String payload) {
    database
        .sql()
        .update(OUTBOX)
        .set(OUTBOX.PAYLOAD, payload)
        .where(OUTBOX.ID.eq(letter.id()))
        .execute();
  }

  /** Returns false if the letter was gone already. */
  public boolean remove(DSLContext transaction, Head letter) {
    return transaction.deleteFrom(OUTBOX).where(OUTBOX.ID.eq(letter.id())).execute() == 1;
  }

  public void discard(String lane) {
    database.sql().deleteFrom(OUTBOX).where(ofKind(), OUTBOX.LANE.eq(lane)).execute();
  }

  public int count() {
    return database.sql().fetchCount(OUTBOX, ofKind());
  }

  private Condition ofKind() {
    return OUTBOX.KIND.eq(kind).and(OUTBOX.LANE.isNotNull());
  }
}
