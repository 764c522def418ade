package dev.reeve.automation.upkeep;

import static dev.reeve.migrations.jooq.Tables.APPROVAL_CODES;
import static dev.reeve.migrations.jooq.Tables.HOST_PROCESSES;
import static dev.reeve.migrations.jooq.Tables.LEASES;
import static dev.reeve.migrations.jooq.Tables.PAUSE;
import static dev.reeve.migrations.jooq.Tables.RUNS;
import static dev.reeve.migrations.jooq.Tables.SCHEDULES;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static dev.reeve.migrations.jooq.Tables.TELEGRAM_CODES;
import static org.jooq.impl.DSL.select;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.Migrations;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.record.session.Session;
import java.time.Instant;
import java.util.List;

/**
 * What was under way when a backup was taken. Any of it may have gone on since, so none of it goes
 * on by itself after a restore.
 *
 * @param schedules each as {@code scenario/trigger}
 * @param letters how many notifications were still to be delivered
 */
public record RestoredWork(
    List<String> sessions, List<String> runs, List<String> schedules, int letters) {
  /** A backup with a migration that this release lacks could be loaded, but not held. */
  public static void requireKnown(List<String> migrations) {
    if (!migrations.stream().allMatch(Migrations::has)) {
      throw Failure.conflict(
          "newer_database", "The backup is from a newer Reeve. Upgrade Reeve to restore it.");
    }
  }

  /** For a database that no Reeve has run on since it was loaded. */
  public static RestoredWork hold(Database database, Instant takenAt) {
    return database.transaction(transaction -> {
      // From then, so that the backup's age counts against no step's time limit.
      transaction.insertInto(PAUSE).set(PAUSE.SINCE, takenAt).onConflictDoNothing().execute();
      // Only Temporal knew which schedules were paused. The note has each made again as paused.
      List<String> schedules =
          transaction
              .update(SCHEDULES)
              .set(SCHEDULES.PAUSE_NOTE, "Restored from a backup")
              .where(SCHEDULES.DIGEST.isNotNull())
              .returning()
              .fetch(row -> row.getScenario() + "/" + row.getTrigger());
      // A one-time code may have been spent since.
      transaction.deleteFrom(APPROVAL_CODES).execute();
      transaction.deleteFrom(TELEGRAM_CODES).execute();
      // The processes that the database knows are the original's.
      transaction.deleteFrom(LEASES).execute();
      transaction.deleteFrom(HOST_PROCESSES).execute();
      return new RestoredWork(
          transaction.fetchValues(
              select(SESSIONS.ID)
                  .from(SESSIONS)
                  .where(SESSIONS.STATUS.ne(Words.of(Session.Status.IDLE)))
                  .orderBy(SESSIONS.POSITION)),
          transaction.fetchValues(
              select(RUNS.ID).from(RUNS).where(RUNS.ENDED_AT.isNull()).orderBy(RUNS.POSITION)),
          schedules,
          Outbox.holdAll(transaction));
    });
  }
}
