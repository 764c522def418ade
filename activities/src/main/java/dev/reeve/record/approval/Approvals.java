package dev.reeve.record.approval;

import static dev.reeve.migrations.jooq.Tables.APPROVALS;
import static dev.reeve.migrations.jooq.Tables.WAITERS;
import static org.jooq.impl.DSL.excluded;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.least;
import static org.jooq.impl.DSL.selectOne;

import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ApprovalsRecord;
import dev.reeve.record.journal.Event;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The waiters' side of the ledger. Each call is part of the waiter's own fenced transaction. */
public final class Approvals {
  public static final Condition PENDING = APPROVALS.STATUS.eq(inline("pending"));
  public static final Condition RAISES_BUDGET =
      APPROVALS.KIND.eq(inline("budget")).and(APPROVALS.STATUS.eq(inline("approved")));

  private static final Logger log = LoggerFactory.getLogger(Approvals.class);
  private static final Field<Boolean> FIRST_WRITER = field("xmax = 0", Boolean.class);

  private Approvals() {}

  /** Returns the id of the waiter's card: the one it already has, a pending twin, or a new one. */
  public static String join(
      DSLContext transaction, ApprovalRequest request, Waiter waiter, @Nullable Instant expiresAt) {
    Optional<ApprovalsRecord> known = cardOf(transaction, waiter);
    if (known.isPresent()) {
      return known.get().getId();
    }
    var card =
        transaction
            .insertInto(APPROVALS)
            .set(APPROVALS.ID, Ids.next("ap"))
            .set(APPROVALS.KIND, Words.of(request.kind()))
            .set(APPROVALS.DEDUP_KEY, request.dedupKey())
            .set(APPROVALS.REQUEST, Json.write(request))
            .set(APPROVALS.EXPIRES_AT, expiresAt)
            .onConflict(APPROVALS.DEDUP_KEY)
            .where(PENDING)
            .doUpdate()
            .set(APPROVALS.VERSION, APPROVALS.VERSION.plus(1))
            .set(APPROVALS.EXPIRES_AT, least(APPROVALS.EXPIRES_AT, excluded(APPROVALS.EXPIRES_AT)))
            .returningResult(APPROVALS.ID, APPROVALS.VERSION, FIRST_WRITER)
            .fetchSingle();
    transaction
        .insertInto(WAITERS)
        .set(WAITERS.OWNER, waiter.owner())
        .set(WAITERS.CALL, waiter.call())
        .set(WAITERS.PROJECT, waiter.project())
        .set(WAITERS.APPROVAL_ID, card.value1())
        .set(WAITERS.JOINED_VERSION, card.value2())
        .set(WAITERS.EXPIRES_AT, expiresAt)
        .execute();
    if (card.value3()) {
      log.info("Approval {} is raised by {}", card.value1(), waiter.owner());
    }
    return card.value1();
  }

  /** How the waiter's card was settled, or empty while it is pending. */
  public static Optional<Event.ApprovalSettled> outcome(
      DSLContext transaction, String owner, String call) {
    var waiter = new Waiter(owner, call, null);
    return cardOf(transaction, waiter)
        .filter(card -> !isPending(card))
        .map(card -> settled(card, waiter));
  }

  /** Whether this budget card has ever been approved, for anyone. */
  public static boolean isBudgetRaised(DSLContext sql, ApprovalRequest card) {
    return sql.fetchExists(APPROVALS, RAISES_BUDGET, APPROVALS.DEDUP_KEY.eq(card.dedupKey()));
  }

  /** What the waiter has asked. */
  public static ApprovalRequest request(DSLContext sql, String owner, String call) {
    return Cards.request(cardOf(sql, new Waiter(owner, call, null)).orElseThrow());
  }

  /** Takes the owner off every pending card, even one that a crash kept out of its journal. */
  public static List<Event.ApprovalSettled> leaveAll(DSLContext transaction, String owner) {
    return transaction
        .select(WAITERS.CALL)
        .from(WAITERS.join(APPROVALS).on(APPROVALS.ID.eq(WAITERS.APPROVAL_ID)))
        .where(WAITERS.OWNER.eq(owner), PENDING)
        .orderBy(APPROVALS.POSITION)
        .fetch(WAITERS.CALL)
        .stream()
        .flatMap(call -> leave(transaction, new Waiter(owner, call, null)).stream())
        .toList();
  }

  /** Takes the waiter off its card if that is pending. A card that nobody waits on is withdrawn. */
  public static Optional<Event.ApprovalSettled> leave(DSLContext transaction, Waiter waiter) {
    Optional<ApprovalsRecord> locked;
    // A decision that held the lock first may have moved the waiter to a new card.
    do {
      locked =
          cardOf(transaction, waiter).map(card -> lock(transaction, card.getId()).orElseThrow());
    } while (!locked
        .map(ApprovalsRecord::getId)
        .equals(cardOf(transaction, waiter).map(ApprovalsRecord::getId)));
    return locked.map(
        card -> isPending(card) ? withdraw(transaction, card, waiter) : settled(card, waiter));
  }

  static Optional<ApprovalsRecord> lock(DSLContext transaction, String id) {
    return transaction.selectFrom(APPROVALS).where(APPROVALS.ID.eq(id)).forUpdate().fetchOptional();
  }

  static boolean isPending(ApprovalsRecord card) {
    return Words.to(Approval.Status.class, card.getStatus()) == Approval.Status.PENDING;
  }

  private static Event.ApprovalSettled withdraw(
      DSLContext transaction, ApprovalsRecord card, Waiter waiter) {
    transaction.deleteFrom(WAITERS).where(is(waiter)).execute();
    transaction
        .update(APPROVALS)
        .set(APPROVALS.STATUS, Words.of(Approval.Status.WITHDRAWN))
        .where(APPROVALS.ID.eq(card.getId()))
        .andNotExists(selectOne().from(WAITERS).where(WAITERS.APPROVAL_ID.eq(card.getId())))
        .execute();
    return new Event.ApprovalSettled(
        waiter.call(), card.getId(), Event.ApprovalSettled.Status.WITHDRAWN, null, null, null);
  }

  private static Event.ApprovalSettled settled(ApprovalsRecord card, Waiter waiter) {
    Approval.Decision decision = Cards.decision(card);
    return new Event.ApprovalSettled(
        waiter.call(),
        card.getId(),
        Words.to(Event.ApprovalSettled.Status.class, card.getStatus()),
        decision == null ? null : decision.by(),
        decision == null ? null : decision.reason(),
        null);
  }

  private static Optional<ApprovalsRecord> cardOf(DSLContext transaction, Waiter waiter) {
    return transaction
        .selectFrom(APPROVALS)
        .where(
            APPROVALS.ID.eq(
                transaction.select(WAITERS.APPROVAL_ID).from(WAITERS).where(is(waiter))))
        .fetchOptional();
  }

  private static Condition is(Waiter waiter) {
    return WAITERS.OWNER.eq(waiter.owner()).and(WAITERS.CALL.eq(waiter.call()));
  }
}
