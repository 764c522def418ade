package dev.reeve.automation.improve;

import static dev.reeve.migrations.jooq.Tables.IMPROVEMENTS;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ImprovementsRecord;
import dev.reeve.resource.revision.Candidates;
import dev.reeve.resource.revision.TurnBrains;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks a wish, fixes its evidence and its revisions, and starts its improvement. */
public record Intake(
    Database database,
    Evidence evidence,
    Candidates candidates,
    TurnBrains brains,
    Judge judge,
    ImprovementWorkflows workflows) {
  public static final int LONGEST_GOAL = 4_000;
  private static final int MOST_OPEN = 10;

  /** The same key again gives the same improvement. */
  public Improvement start(Wish wish, String origin, @Nullable String key)
      throws InterruptedException {
    Optional<Improvement> earlier = find(key, wish);
    if (earlier.isPresent()) {
      return earlier.get();
    }
    judge.check(wish);
    if (database.sql().fetchCount(IMPROVEMENTS, IMPROVEMENTS.ENDED_AT.isNull()) >= MOST_OPEN) {
      throw Failure.conflict(
          "too_many_improvements", MOST_OPEN + " improvements are open. Settle or cancel one.");
    }
    ImprovementsRecord row = draft(wish, origin);
    row.setIdempotencyKey(key);
    Optional<Improvement> added =
        database.transaction(transaction -> {
          Optional<ImprovementsRecord> stored =
              transaction
                  .insertInto(IMPROVEMENTS)
                  .set(row)
                  .onConflictDoNothing()
                  .returning()
                  .fetchOptional();
          stored.ifPresent(it -> Advisers.create(transaction, it));
          return stored.map(Improvement::of);
        });
    added.ifPresent(it -> Thread.startVirtualThread(() -> workflows.launch(it.id())));
    return added.or(() -> find(key, wish)).orElseThrow();
  }

  private ImprovementsRecord draft(Wish wish, String origin) throws InterruptedException {
    var row = new ImprovementsRecord();
    row.setId(Ids.next("imp"));
    row.setOrigin(origin);
    row.setProject(wish.project());
    row.setIncumbent(candidates.active(wish.project()));
    row.setStatus(Words.of(Improvement.Status.REFLECTING));
    String branch = null;
    if (wish.change() != null) {
      Candidates.Contest contest = candidates.pin(wish.change(), wish.project());
      row.setIncumbent(contest.incumbent());
      row.setCandidate(contest.candidate());
      row.setSummary(contest.subject());
      row.setStatus(Words.of(Improvement.Status.GUARDING));
      branch = contest.branch();
    }
    String role = Objects.requireNonNullElse(wish.role(), "default");
    List<Evidence.Piece> pieces = evidence.gather(wish);
    if (!Advisers.Part.of(wish).isEmpty()) {
      requireRole(role, row.getIncumbent());
      if (pieces.isEmpty()) {
        throw Failure.invalid(
            "no_evidence",
            "Give evidence: sessions, runs or artifacts, or a scenario that has run in the project.");
      }
    }
    row.setBrief(Json.write(new Brief(wish, role, pieces, branch, evidence.runsOf(origin))));
    return row;
  }

  private void requireRole(String role, String revision) {
    try {
      var _ = brains.at(revision).role(role);
    } catch (Failure unusable) {
      throw Failure.invalid(
          unusable.code(), unusable.getMessage() + " An improvement sees only what is committed.");
    }
  }

  private Optional<Improvement> find(@Nullable String key, Wish wish) {
    Optional<Improvement> found =
        Optional.ofNullable(key)
            .flatMap(it ->
                database.sql().fetchOptional(IMPROVEMENTS, IMPROVEMENTS.IDEMPOTENCY_KEY.eq(it)))
            .map(Improvement::of);
    if (found.filter(it -> !it.request().equals(wish)).isPresent()) {
      throw Failure.conflict("idempotency_key_reused", "That key was used for another request.");
    }
    return found;
  }
}
