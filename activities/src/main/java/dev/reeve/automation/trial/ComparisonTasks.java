package dev.reeve.automation.trial;

import static dev.reeve.migrations.jooq.Tables.TRIALS;
import static java.util.Objects.requireNonNull;

import dev.reeve.automation.scenario.IsolatedRuns;
import dev.reeve.automation.scenario.Run;
import dev.reeve.automation.scenario.RunTasks;
import dev.reeve.automation.scenario.Runs;
import dev.reeve.base.db.Database;
import dev.reeve.base.json.Json;
import dev.reeve.control.reconcile.SessionTasks;
import dev.reeve.migrations.jooq.tables.records.ComparisonsRecord;
import dev.reeve.migrations.jooq.tables.records.TrialsRecord;
import dev.reeve.record.budget.Limits;
import dev.reeve.record.budget.Pause;
import dev.reeve.workflows.session.Progress;
import dev.reeve.workflows.session.Standing;
import dev.reeve.workflows.trial.ComparisonActivities;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;

/**
 * The comparison workflow's activities. A trial's row is stored with its run, and its result is
 * written once, so no crash runs a trial a second time.
 */
public record ComparisonTasks(
    Database database,
    Comparisons comparisons,
    Launcher launcher,
    Grader grader,
    Runs runs,
    Pause pause)
    implements ComparisonActivities {
  private static final Duration SIGN_OF_AN_OUTAGE = Duration.ofMinutes(5);

  @Override
  public Standing advanceComparison(String id) {
    return RunTasks.round(Comparison.OWNER_PREFIX + id, () -> advance(id));
  }

  @Override
  public void cancelComparison(String id) {
    var _ =
        SessionTasks.guarded(
            Comparison.OWNER_PREFIX + id, false, () -> comparisons.cancel(id).hasEnded());
  }

  /** The directory that its trials clone, if they do. */
  public Optional<String> repository(String id) {
    return Plan.of(comparisons.row(id)).tasks().stream()
        .findFirst()
        .map(task -> task.fixtureIn(launcher.blobs()).origin())
        .map(Fixture.Origin::directory);
  }

  private Standing advance(String id) throws InterruptedException {
    ComparisonsRecord row = comparisons.row(id);
    if (row.getEndedAt() != null) {
      return Standing.of(Progress.IDLE);
    }
    Plan plan = Plan.of(row);
    boolean paused = pause.since().isPresent();
    for (TrialsRecord trial : Comparisons.open(database.sql(), id)) {
      settle(plan, trial, paused);
    }
    Scorecard card = Scorecard.of(database.sql(), row);
    int working =
        (int)
            Comparisons.open(database.sql(), id).stream()
                .map(TrialsRecord::getPair)
                .distinct()
                .count();
    Optional<String> spent = plan.allTrials().reachedBy(Limits.of(card.usage()));
    Optional<Judgement> judgement = judgement(plan, card, working == 0 ? spent : Optional.empty());
    if (judgement.isPresent()) {
      comparisons.end(id, judgement.get(), false);
      return Standing.of(Progress.IDLE);
    }
    int next = database.sql().fetchCount(TRIALS, TRIALS.COMPARISON_ID.eq(id)) / plan.sides().size();
    for (; spent.isEmpty() && working < plan.parallel() && next < plan.pairs(); working++, next++) {
      launcher.begin(id, plan, next);
    }
    return Comparisons.open(database.sql(), id).stream()
        .map(TrialsRecord::getDueAt)
        .min(Comparator.naturalOrder())
        .map(due -> new Standing(Progress.PARKED, null, due))
        .orElse(Standing.of(Progress.MORE));
  }

  /** To stop on a lead would raise the risk of a false promotion, so a part promotes nothing. */
  private static Optional<Judgement> judgement(Plan plan, Scorecard card, Optional<String> spent) {
    int needed = plan.thresholds().minPairs();
    if (plan.incumbent() != null && plan.pairs() < needed) {
      String reason =
          plan.thresholds().replicates() == 1
              ? "There are %d tasks or unseen past inputs, and %d pairs are needed."
              : "The manifest plans %d pairs, and %d are needed.";
      return Optional.of(
          Judgement.of(Verdict.INSUFFICIENT, reason.formatted(plan.pairs(), needed)));
    }
    var judge = new Judge(plan, card.pairs());
    return card.finished() == card.trials()
        ? Optional.of(judge.verdict())
        : judge
            .brokenInvariant()
            .or(() ->
                spent.map(limit ->
                    Judgement.of(
                        Verdict.INSUFFICIENT,
                        "The budget of %s ran out after %d of %d trials."
                            .formatted(limit, card.finished(), card.trials()))));
  }

  private void settle(Plan plan, TrialsRecord trial, boolean paused) throws InterruptedException {
    Run run = IsolatedRuns.find(database.sql(), trial.getRunId()).orElse(null);
    if (run != null && run.endedAt() == null) {
      if (Instant.now().isBefore(trial.getDueAt())) {
        return;
      }
      // After a pause or an outage, the time that has passed was not the trial's to use.
      if (paused || Instant.now().isAfter(trial.getDueAt().plus(SIGN_OF_AN_OUTAGE))) {
        trial.setDueAt(Instant.now().plusMillis(plan.eachTrial().workMillis()));
        trial.update();
        return;
      }
      run = runs.stop(run.id());
    }
    Task task = plan.task(trial.getPair());
    Trial result =
        run == null
            ? Trial.dead(trial.getRunId(), "Its run was deleted.")
            : grader.grade(
                plan,
                task,
                run,
                run.status() == Run.Status.STOPPED
                    && !requireNonNull(run.endedAt()).isBefore(trial.getDueAt()));
    boolean first =
        database
                .sql()
                .update(TRIALS)
                .set(TRIALS.RESULT, Json.write(result))
                .where(
                    TRIALS.COMPARISON_ID.eq(trial.getComparisonId()),
                    TRIALS.RUN_ID.eq(trial.getRunId()),
                    TRIALS.RESULT.isNull())
                .execute()
            == 1;
    if (first && run != null && task.fixtureIn(launcher.blobs()).origin() != null) {
      launcher.discardWorkspace(run.id());
    }
  }
}
