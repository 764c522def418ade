package dev.reeve.automation.scenario;

import static dev.reeve.migrations.jooq.Tables.ARTIFACTS;
import static dev.reeve.migrations.jooq.Tables.EVENTS;
import static dev.reeve.migrations.jooq.Tables.RUNS;
import static dev.reeve.migrations.jooq.Tables.RUN_SIGNALS;
import static dev.reeve.migrations.jooq.Tables.RUN_STEPS;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;

import dev.reeve.automation.step.HeldRun;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.control.conversation.Deletions;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.record.session.Erasure;
import dev.reeve.record.session.RunPlace;
import dev.reeve.record.session.SessionId;
import org.jooq.DSLContext;

/** Deletes runs. The rows go at once, and a letter for each run has the rest follow. */
public record RunDeletions(Database database, Outbox outbox) {
  /** The kind of outbox letter whose payload is the id of a run that has been deleted. */
  public static final String FINISH = "finish deleting run";

  /** With its sub-runs. */
  public void delete(String id) {
    var _ =
        HeldRun.change(
            database,
            outbox,
            id,
            run -> {
              Runs.requireTopmost(run.row(), "Delete");
              if (run.row().getEndedAt() == null) {
                throw Failure.conflict("run_not_ended", id + " has not ended. Stop it first.");
              }
              erase(run, id);
              return true;
            });
  }

  /** Removes a deleted run's sessions and workspace. It is safe to repeat. */
  public void finish(String id, Deletions deletions) throws InterruptedException {
    for (String session :
        database
            .sql()
            .select(SESSIONS.ID)
            .from(SESSIONS)
            .where(RunGraphs.sessionsOf(id))
            .fetch(SESSIONS.ID)) {
      try {
        deletions.delete(new SessionId(session));
      } catch (Failure failure) {
        // Another delivery of the letter may have come first.
        if (failure.kind() != Failure.Kind.NOT_FOUND) {
          throw failure;
        }
      }
    }
    deletions.deleteDirectory(new SessionId(id));
  }

  private static void erase(HeldRun run, String id) {
    DSLContext sql = run.sql();
    sql.select(RUNS.ID)
        .from(RUNS)
        .where(RUNS.PARENT.eq(id))
        .forUpdate()
        .fetch(RUNS.ID)
        .forEach(child -> erase(run, child));
    String owner = RunPlace.OWNER_PREFIX + id;
    // Its transcript, as an improvement's evidence. Few runs have one.
    if (sql.fetchExists(ARTIFACTS, ARTIFACTS.OWNER.eq(owner))) {
      Erasure.eraseOwner(sql, owner);
    }
    sql.deleteFrom(EVENTS).where(EVENTS.OWNER.eq(owner)).execute();
    sql.deleteFrom(RUN_SIGNALS).where(RUN_SIGNALS.RUN_ID.eq(id)).execute();
    sql.deleteFrom(RUN_STEPS).where(RUN_STEPS.RUN_ID.eq(id)).execute();
    sql.deleteFrom(RUNS).where(RUNS.ID.eq(id)).execute();
    run.post(FINISH, id);
  }
}
