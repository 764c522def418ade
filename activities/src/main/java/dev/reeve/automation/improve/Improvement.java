package dev.reeve.automation.improve;

import dev.reeve.base.db.Words;
import dev.reeve.migrations.jooq.tables.records.ImprovementsRecord;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to improve the brain, as its users see it.
 *
 * @param evidence artifacts
 * @param proposal the artifact that holds the improver's answer
 * @param detail how it ended, or what holds it up
 */
public record Improvement(
    String id,
    Status status,
    String origin,
    Wish request,
    List<String> evidence,
    List<String> sessions,
    String incumbent,
    @Nullable String candidate,
    @Nullable String summary,
    @Nullable String proposal,
    @Nullable String digest,
    @Nullable String trialId,
    @Nullable String approvalId,
    @Nullable String revert,
    @Nullable String lesson,
    @Nullable String code,
    @Nullable String detail,
    Instant createdAt,
    @Nullable Instant endedAt) {
  static final String OWNER_PREFIX = "improvement/";

  /** The last four are ends. */
  public enum Status {
    REFLECTING,
    GUARDING,
    EVALUATING,
    ACTIVATING,
    REVERTING,
    PROMOTED,
    REJECTED,
    CANCELLED,
    FAILED
  }

  static Improvement of(ImprovementsRecord row) {
    Brief brief = Brief.of(row);
    return new Improvement(
        row.getId(),
        Words.to(Status.class, row.getStatus()),
        row.getOrigin(),
        brief.wish(),
        brief.artifacts(),
        Advisers.Part.of(brief.wish()).stream().map(it -> it.session(row).value()).toList(),
        row.getIncumbent(),
        row.getCandidate(),
        row.getSummary(),
        row.getProposal(),
        row.getDigest(),
        row.getTrial(),
        row.getApproval(),
        row.getRevert(),
        row.getLesson(),
        row.getCode(),
        row.getDetail(),
        row.getCreatedAt(),
        row.getEndedAt());
  }

  /** Its workflow's id, and its name on a card. */
  static String owner(String id) {
    return OWNER_PREFIX + id;
  }
}
