package dev.reeve.automation.trial;

import static dev.reeve.migrations.jooq.Tables.RUN_SIGNALS;
import static dev.reeve.migrations.jooq.Tables.TRIALS;

import com.google.common.io.MoreFiles;
import dev.reeve.automation.scenario.IsolatedRuns;
import dev.reeve.base.blob.Blobs;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import dev.reeve.migrations.jooq.tables.records.TrialsRecord;
import dev.reeve.record.host.Placement;
import dev.reeve.record.host.Placements;
import dev.reeve.record.outbox.Outbox;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jooq.DSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Begins the trials of a pair together, so that both meet the same load and the same provider. */
public record Launcher(
    Database database,
    Outbox outbox,
    Blobs blobs,
    IsolatedRuns runs,
    Checker checker,
    Origins origins,
    Placements placements) {
  private static final Logger log = LoggerFactory.getLogger(Launcher.class);

  /** Does nothing if the pair has begun, or the comparison has ended. */
  void begin(String comparison, Plan plan, int pair) throws InterruptedException {
    Fixture fixture = plan.task(pair).fixtureIn(blobs);
    List<RunsRecord> drafts = new ArrayList<>();
    List<TrialsRecord> trials = new ArrayList<>();
    // Neither side is always first.
    for (Side side : pair % 2 == 0 ? plan.sides() : plan.sides().reversed()) {
      var trial = new TrialsRecord();
      trial.setComparisonId(comparison);
      trial.setPair(pair);
      trial.setSide(Words.of(side));
      try {
        RunsRecord run =
            runs.draft(
                fixture.start(plan.revision(side), Comparison.OWNER_PREFIX + comparison),
                TrialFence.isolation(plan));
        fixture.unpack(checker.workspaceOf(run.getId()), origins);
        if (placements.self().isCluster()) {
          // It is graded on this host.
          var _ = placements.place(run.getId(), Placement.Copy.NEVER);
        }
        trial.setRunId(run.getId());
        drafts.add(run);
      } catch (Failure impossible) {
        trial.setResult(Json.write(Trial.dead(null, impossible.getMessage())));
      }
      trials.add(trial);
    }
    List<Outbox.Letter> letters = new ArrayList<>();
    boolean begun =
        database.transaction(transaction -> {
          if (Comparisons.lockIfOpen(transaction, comparison).isEmpty()
              || transaction.fetchExists(
                  TRIALS, TRIALS.COMPARISON_ID.eq(comparison), TRIALS.PAIR.eq(pair))) {
            return false;
          }
          for (TrialsRecord trial : trials) {
            trial.setDueAt(Instant.now().plusMillis(plan.eachTrial().workMillis()));
            transaction.executeInsert(trial);
          }
          for (RunsRecord run : drafts) {
            IsolatedRuns.begin(transaction, letters, run);
            fixture.signals().forEach(signal -> replay(transaction, run.getId(), signal));
          }
          return true;
        });
    outbox.send(letters);
    if (!begun) {
      drafts.forEach(run -> discardWorkspace(run.getId()));
    }
  }

  void discardWorkspace(String run) {
    try {
      MoreFiles.deleteRecursively(checker.workspaceOf(run));
    } catch (IOException e) {
      log.warn("The workspace of {} is left behind: {}", run, e.toString());
    }
  }

  private static void replay(DSLContext transaction, String run, Fixture.Signal signal) {
    transaction
        .insertInto(RUN_SIGNALS, RUN_SIGNALS.RUN_ID, RUN_SIGNALS.NAME, RUN_SIGNALS.DATA)
        .values(run, signal.name(), signal.data())
        .execute();
  }
}
