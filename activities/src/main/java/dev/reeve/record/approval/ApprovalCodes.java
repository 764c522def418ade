package dev.reeve.record.approval;

import static dev.reeve.migrations.jooq.Tables.API_TOKENS;
import static dev.reeve.migrations.jooq.Tables.APPROVAL_CODES;
import static org.jooq.impl.DSL.currentInstant;
import static org.jooq.impl.DSL.notExists;
import static org.jooq.impl.DSL.selectFrom;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One-time codes, with which a channel that proves nothing can approve. Each stands for one answer
 * to one version of one card. Only its digest is stored.
 */
public final class ApprovalCodes {
  /** A new code, which is shown this once. */
  public record Issued(String approvalId, int version, String code, Instant expiresAt) {}

  /** What a code stood for. */
  public record Redeemed(String approvalId, Answer answer) {}

  private static final Duration LIFE = Duration.ofMinutes(10);
  private static final int CODE_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Database database;

  public ApprovalCodes(Database database) {
    this.database = database;
  }

  /** The code replaces any earlier one for the card, and ends with a named token that asks. */
  public Issued issue(
      Approval card,
      @Nullable Integer versionSeen,
      @Nullable String reason,
      String by,
      @Nullable String tokenId) {
    if (card.status() != Approval.Status.PENDING) {
      throw Failure.conflict(
          "approval_settled",
          "Approval " + card.id() + " is already " + Words.of(card.status()) + ".");
    }
    int version = Decisions.versionSeen(card.version(), card.waiters().size(), versionSeen);
    var answer = new Answer(Answer.Choice.APPROVE, null, null, reason, version, by);
    var bytes = new byte[CODE_BYTES];
    RANDOM.nextBytes(bytes);
    String code = HexFormat.of().formatHex(bytes);
    Instant expiry = Instant.now().plus(LIFE).truncatedTo(ChronoUnit.SECONDS);
    return database.transaction(transaction -> {
      transaction
          .deleteFrom(APPROVAL_CODES)
          .where(APPROVAL_CODES.APPROVAL_ID.eq(card.id()))
          .execute();
      transaction
          .insertInto(APPROVAL_CODES)
          .set(APPROVAL_CODES.DIGEST, Digests.of(code))
          .set(APPROVAL_CODES.APPROVAL_ID, card.id())
          .set(APPROVAL_CODES.ANSWER, Json.write(answer))
          .set(APPROVAL_CODES.TOKEN_ID, tokenId)
          .set(APPROVAL_CODES.EXPIRES_AT, expiry)
          .execute();
      return new Issued(card.id(), version, code, expiry);
    });
  }

  /**
   * Spends the code, whatever becomes of the answer.
   *
   * @param use names this one use, which may repeat itself after a crash
   */
  public Optional<Redeemed> redeem(String code, String use) {
    return database
        .sql()
        .update(APPROVAL_CODES)
        .set(APPROVAL_CODES.SPENT_BY, use)
        .where(
            APPROVAL_CODES.DIGEST.eq(Digests.of(code.strip())),
            APPROVAL_CODES.SPENT_BY.isNull().or(APPROVAL_CODES.SPENT_BY.eq(use)),
            notExists(
                selectFrom(API_TOKENS)
                    .where(
                        API_TOKENS.ID.eq(APPROVAL_CODES.TOKEN_ID),
                        API_TOKENS.REVOKED_AT.isNotNull())),
            APPROVAL_CODES.EXPIRES_AT.gt(currentInstant()))
        .returning()
        .fetchOptional(
            row -> new Redeemed(row.getApprovalId(), Json.read(row.getAnswer(), Answer.class)));
  }
}
