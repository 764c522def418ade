package dev.reeve.automation.trial;

import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ComparisonsRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where a comparison stands. It holds nothing of a hidden check, so an agent may be shown it.
 *
 * @param name of the benchmark, scenario or skill
 * @param verdict null until it has ended
 * @param regressed whether the candidate did worse, and not merely no better
 * @param reason for the verdict, in a sentence
 */
public record Comparison(
    String id,
    Kind kind,
    String name,
    Status status,
    @Nullable String project,
    @Nullable String incumbent,
    String candidate,
    @Nullable String runtime,
    @Nullable String owner,
    @Nullable Verdict verdict,
    boolean regressed,
    @Nullable String reason,
    Instant createdAt,
    @Nullable Instant endedAt) {
  /** Starts the name of its workflow. */
  static final String OWNER_PREFIX = "comparison/";

  /** The use that it is put to, which decides how it is judged. */
  public enum Kind {
    BENCHMARK,
    FOUNDRY,
    AB,
    CANARY
  }

  /** A cancelled one promotes nothing. */
  public enum Status {
    RUNNING,
    ENDED,
    CANCELLED
  }

  public boolean hasEnded() {
    return endedAt != null;
  }

  static Comparison of(ComparisonsRecord row) {
    Plan plan = Plan.of(row);
    Judgement judgement =
        row.getJudgement() == null ? null : Json.read(row.getJudgement(), Judgement.class);
    return new Comparison(
        row.getId(),
        plan.kind(),
        plan.name(),
        judgement == null ? Status.RUNNING : row.getCancelled() ? Status.CANCELLED : Status.ENDED,
        plan.project(),
        plan.incumbent(),
        plan.candidate(),
        plan.runtime(),
        row.getOwner(),
        judgement == null ? null : judgement.verdict(),
        judgement != null && judgement.regressed(),
        judgement == null ? null : judgement.reason(),
        row.getCreatedAt(),
        row.getEndedAt());
  }
}
