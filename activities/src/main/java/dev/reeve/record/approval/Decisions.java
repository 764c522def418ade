package dev.reeve.record.approval;

import static dev.reeve.migrations.jooq.Tables.APPROVALS;
import static dev.reeve.migrations.jooq.Tables.WAITERS;
import static java.util.Objects.requireNonNullElse;
import static org.jooq.impl.DSL.min;
import static org.jooq.impl.DSL.select;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ApprovalsRecord;
import dev.reeve.migrations.jooq.tables.records.WaitersRecord;
import dev.reeve.record.outbox.Outbox;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Settles cards. An outcome commits together with one wake for each waiter, before any is sent. */
public final class Decisions {
  /** The kind of outbox letter whose payload is the id of a workflow to wake. */
  public static final String WAKE = "wake";

  private record Settled(Approval card, List<Outbox.Letter> wakes) {}

  private final Database database;
  private final Outbox outbox;
  private final Clock clock;

  public Decisions(Database database, Outbox outbox, Clock clock) {
    this.database = database;
    this.outbox = outbox;
    this.clock = clock;
  }

  /** The same answer again changes nothing; any other answer to a settled card is a conflict. */
  public Approval decide(String id, Answer answer) {
    Settled settled = database.transaction(transaction -> decide(transaction, id, answer));
    outbox.send(settled.wakes());
    Approval card = settled.card();
    Approval.Decision decision = card.decision();
    if (decision == null
        || card.status() != answer.status()
        || (answer.scope() != null && answer.scopeFor(card.kind()) != decision.scope())
        || (card.kind() == ApprovalRequest.Kind.QUESTION
            && answer.choice() == Answer.Choice.APPROVE
            && !Objects.equals(answer.reason(), decision.reason()))
        || (answer.prefix() != null && !answer.prefix().equals(decision.prefix()))) {
      String scope = decision == null ? "" : " with the scope " + Words.of(decision.scope());
      throw Failure.conflict(
          "approval_settled",
          "Approval " + id + " is already " + Words.of(card.status()) + scope + ".");
    }
    return card;
  }

  /**
   * Settles a card that was answered by a deed, for all who wait on it. One that is settled stays.
   */
  public void settleForAll(String id, Approval.Status status, String by) {
    var decision = new Approval.Decision(by, clock.instant(), Scope.ONCE, null, null);
    outbox.send(
        database.transaction(transaction ->
            Approvals.lock(transaction, id)
                .filter(Approvals::isPending)
                .map(card ->
                    settle(transaction, card, status, decision, waiters(waitersOf(transaction, id)))
                        .wakes())
                .orElse(List.of())));
  }

  /** Expires the cards whose time is up. */
  public void expireOverdue() {
    for (String id :
        database
            .sql()
            .select(APPROVALS.ID)
            .from(APPROVALS)
            .where(Approvals.PENDING, APPROVALS.EXPIRES_AT.le(clock.instant()))
            .fetch(APPROVALS.ID)) {
      outbox.send(database.transaction(transaction -> decide(transaction, id, null)).wakes());
    }
  }

  private Settled decide(DSLContext transaction, String id, @Nullable Answer answer) {
    ApprovalsRecord card = Approvals.lock(transaction, id).orElseThrow(() -> Cards.notFound(id));
    List<WaitersRecord> waiters = waitersOf(transaction, id);
    if (!Approvals.isPending(card)) {
      return new Settled(Cards.card(card, waiters(waiters)), List.of());
    }
    Instant now = clock.instant();
    List<WaitersRecord> overdue =
        waiters.stream()
            .filter(waiter -> waiter.getExpiresAt() != null && !waiter.getExpiresAt().isAfter(now))
            .toList();
    if (overdue.size() == waiters.size()) {
      return settle(transaction, card, Approval.Status.EXPIRED, null, waiters(waiters));
    }
    List<Outbox.Letter> wakes = new ArrayList<>(expire(transaction, card, overdue));
    waiters.removeAll(overdue);
    Settled settled =
        answer == null
            ? new Settled(Cards.card(card, waiters(waiters)), List.of())
            : answer(transaction, card, waiters, answer);
    wakes.addAll(settled.wakes());
    return new Settled(settled.card(), wakes);
  }

  /**
   * Each role has its own expiry. Those whose time is up leave for an expired card, and the rest
   * keep theirs.
   */
  private static List<Outbox.Letter> expire(
      DSLContext transaction, ApprovalsRecord card, List<WaitersRecord> overdue) {
    if (!overdue.isEmpty()) {
      List<Integer> versions = overdue.stream().map(WaitersRecord::getJoinedVersion).toList();
      move(transaction, card, Approval.Status.EXPIRED, 0, WAITERS.JOINED_VERSION.in(versions));
    }
    if (card.getExpiresAt() != null) {
      transaction
          .update(APPROVALS)
          .set(
              APPROVALS.EXPIRES_AT,
              select(min(WAITERS.EXPIRES_AT))
                  .from(WAITERS)
                  .where(WAITERS.APPROVAL_ID.eq(card.getId())))
          .where(APPROVALS.ID.eq(card.getId()))
          .execute();
    }
    return Outbox.add(transaction, WAKE, owners(waiters(overdue)));
  }

  private Settled answer(
      DSLContext transaction, ApprovalsRecord card, List<WaitersRecord> waiters, Answer answer) {
    ApprovalRequest request = Cards.request(card);
    if (request.kind() == ApprovalRequest.Kind.OAUTH_CONSENT
        && answer.choice() == Answer.Choice.APPROVE) {
      throw Failure.invalid(
          "sign_in_required", "Only a sign-in approves this card. " + request.reason());
    }
    int seen = versionSeen(card.getVersion(), waiters.size(), answer.version());
    if (answer.prefix() != null
        && !(request.capabilities().contains("start_process")
            && request.subject().contains(answer.prefix()))) {
      throw Failure.invalid(
          "invalid_request", "prefix must be the start of a command on the card.");
    }
    if (request.kind() == ApprovalRequest.Kind.QUESTION
        && answer.choice() == Answer.Choice.APPROVE
        && answer.reason() == null) {
      throw Failure.invalid(
          "answer_required",
          "This card is a question. Give the answer as the reason, or run: reeve approvals answer "
              + card.getId()
              + " TEXT");
    }
    Scope scope = answer.scopeFor(request.kind());
    // "Always" covers those who come later, as does a raised budget, so they cover those who came
    // meanwhile.
    boolean forAll =
        scope == Scope.ALWAYS
            || (request.kind() == ApprovalRequest.Kind.BUDGET
                && answer.choice() == Answer.Choice.APPROVE);
    int covered = forAll ? card.getVersion() : seen;
    List<Waiter> answered =
        waiters(waiters.stream().filter(waiter -> waiter.getJoinedVersion() <= covered).toList());
    var decision =
        new Approval.Decision(
            answer.by(), clock.instant(), scope, answer.prefix(), answer.reason());
    Settled settled = settle(transaction, card, answer.status(), decision, answered);
    if (answered.size() < waiters.size()) {
      // A joiner that races this waits on the old row's lock, and then finds the new card.
      move(transaction, card, Approval.Status.PENDING, covered, WAITERS.JOINED_VERSION.gt(covered));
    }
    Grants.add(transaction, card, decision, answered);
    return settled;
  }

  static int versionSeen(int current, int waiters, @Nullable Integer version) {
    if (version == null && waiters > 1) {
      throw Failure.invalid(
          "version_required",
          "version is required, because %d calls wait on this card and each will run. It is at version %d."
              .formatted(waiters, current));
    }
    if (version != null && (version < 1 || version > current)) {
      throw Failure.invalid("invalid_request", "version must be from 1 to " + current + ".");
    }
    return requireNonNullElse(version, current);
  }

  private static Settled settle(
      DSLContext transaction,
      ApprovalsRecord card,
      Approval.Status status,
      Approval.@Nullable Decision decision,
      List<Waiter> waiters) {
    ApprovalsRecord settled =
        transaction
            .update(APPROVALS)
            .set(APPROVALS.STATUS, Words.of(status))
            .set(APPROVALS.DECISION, decision == null ? null : Json.write(decision))
            .where(APPROVALS.ID.eq(card.getId()), Approvals.PENDING)
            .returning()
            .fetchSingle();
    return new Settled(
        Cards.card(settled, waiters), Outbox.add(transaction, WAKE, owners(waiters)));
  }

  /** Moves some waiters to a copy of their card, whose versions count from {@code afterVersion}. */
  private static void move(
      DSLContext transaction,
      ApprovalsRecord old,
      Approval.Status status,
      int afterVersion,
      Condition which) {
    String id = Ids.next("ap");
    transaction
        .insertInto(APPROVALS)
        .set(APPROVALS.ID, id)
        .set(APPROVALS.STATUS, Words.of(status))
        .set(APPROVALS.KIND, old.getKind())
        .set(APPROVALS.DEDUP_KEY, old.getDedupKey())
        .set(APPROVALS.REQUEST, old.getRequest())
        .set(APPROVALS.VERSION, old.getVersion() - afterVersion)
        .set(APPROVALS.EXPIRES_AT, old.getExpiresAt())
        .execute();
    transaction
        .update(WAITERS)
        .set(WAITERS.APPROVAL_ID, id)
        .set(WAITERS.JOINED_VERSION, WAITERS.JOINED_VERSION.minus(afterVersion))
        .where(WAITERS.APPROVAL_ID.eq(old.getId()), which)
        .execute();
  }

  private static List<WaitersRecord> waitersOf(DSLContext transaction, String id) {
    return transaction
        .selectFrom(WAITERS)
        .where(WAITERS.APPROVAL_ID.eq(id))
        .orderBy(WAITERS.JOINED_VERSION)
        .fetch();
  }

  private static List<String> owners(List<Waiter> waiters) {
    return waiters.stream().map(Waiter::owner).distinct().toList();
  }

  private static List<Waiter> waiters(List<WaitersRecord> rows) {
    return rows.stream()
        .map(row -> new Waiter(row.getOwner(), row.getCall(), row.getProject()))
        .toList();
  }
}
