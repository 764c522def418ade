package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static org.jooq.impl.DSL.currentInstant;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.val;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.migrations.jooq.tables.records.SessionsRecord;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.journal.Claim;
import dev.reeve.record.journal.Journal;
import dev.reeve.workflows.session.Glance;
import dev.reeve.workflows.session.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jooq.Record1;

/**
 * Hands a session's current turn to one holder at a time. An activity takes it from anyone whom
 * Temporal has given up on. A head start has no activity yet, and is protected by a lease.
 *
 * <p>{@code unclaimed_since} stays set until the workflow has looked, so the sweep makes sure that
 * the workflow hears of every head start that leaves something to do.
 */
public final class Claims {
  /** What came of asking for a session's turn. */
  public sealed interface Offer {
    /** There is a turn to run or to close. */
    record Held(HeldTurn turn) implements Offer {}

    /** There is nothing to do now. */
    record Nothing(Progress because) implements Offer {}

    /** A head start has it. */
    record Elsewhere() implements Offer {}
  }

  /** Rolls back the epoch that a head start took in vain. */
  private static final class NotDue extends RuntimeException {
    NotDue() {
      super(null, null, false, false);
    }
  }

  private static final String RENEWAL =
      """
      update sessions set ahead_until = {0} where id in (
        select s.id from unnest({1}, {2}) as claim (owner, epoch)
        join journals j on j.owner = claim.owner and j.epoch = claim.epoch
        join sessions s on s.id = substr(claim.owner, {3})
        where s.ahead_until is not null
        for no key update of s skip locked)
      """;

  private final Database database;

  public Claims(Database database) {
    this.database = database;
  }

  /** For an activity. It takes the turn unless that waits on a pending card or has a head start. */
  public Offer claim(SessionId id) {
    return database.transaction(transaction -> {
      var _ = Journal.lock(transaction, id.owner());
      SessionsRecord session = Turns.lock(transaction, id);
      if (status(session) == Session.Status.IDLE) {
        return new Offer.Nothing(Progress.IDLE);
      }
      boolean leased = isLeased(transaction, session);
      if (leased || awaitsAnswer(transaction, id, session)) {
        if (session.getUnclaimedSince() != null) {
          transaction
              .update(SESSIONS)
              .setNull(SESSIONS.UNCLAIMED_SINCE)
              .where(SESSIONS.ID.eq(id.value()))
              .execute();
        }
        return leased ? new Offer.Elsewhere() : new Offer.Nothing(Progress.PARKED);
      }
      Claim claim = Journal.claim(transaction, id.owner());
      Turns.set(transaction, Session.Status.RUNNING)
          .setNull(SESSIONS.UNCLAIMED_SINCE)
          .where(SESSIONS.ID.eq(id.value()))
          .execute();
      return new Offer.Held(held(transaction, session, claim));
    });
  }

  /** Takes a turn that is due, and that no activity and no other head start has. */
  public Optional<HeldTurn> claimAhead(SessionId id, Duration lease) {
    try {
      return Optional.of(
          database.transaction(transaction -> {
            Claim claim = Journal.claim(transaction, id.owner());
            SessionsRecord session =
                Turns.find(transaction, id)
                    .filter(found -> isDue(transaction, id, found))
                    .orElseThrow(NotDue::new);
            Turns.set(transaction, Session.Status.RUNNING)
                .set(SESSIONS.AHEAD_UNTIL, Database.fromNow(lease))
                // The workflow may glance for this long before an activity looks.
                .set(SESSIONS.UNCLAIMED_SINCE, Database.fromNow(SessionWorkflows.glance(lease)))
                .where(SESSIONS.ID.eq(id.value()))
                .execute();
            return held(transaction, session, claim);
          }));
    } catch (NotDue _) {
      return Optional.empty();
    }
  }

  /** Makes a head start an activity's own. Returns false if its claim is over. */
  public boolean adopt(SessionId id, Claim claim) {
    return database.transaction(transaction ->
        Journal.lock(transaction, id.owner()) == claim.epoch()
            && transaction
                    .update(SESSIONS)
                    .setNull(SESSIONS.AHEAD_UNTIL)
                    .setNull(SESSIONS.UNCLAIMED_SINCE)
                    .where(SESSIONS.ID.eq(id.value()))
                    .execute()
                == 1);
  }

  /** Notes that the workflow waits for a head start's wake. Returns false if that has no lease. */
  public boolean leaveToLease(SessionId id, Claim claim) {
    return database.transaction(transaction ->
        Journal.lock(transaction, id.owner()) == claim.epoch()
            && transaction
                    .update(SESSIONS)
                    .setNull(SESSIONS.UNCLAIMED_SINCE)
                    .where(SESSIONS.ID.eq(id.value()), SESSIONS.AHEAD_UNTIL.isNotNull())
                    .execute()
                == 1);
  }

  /**
   * Has head starts' leases end this long from now, except those that are over or adopted. A
   * session that is locked waits for the next round, so that it cannot cost the others their
   * leases.
   */
  public void renew(List<Claim> claims, Duration lease) {
    if (claims.isEmpty()) {
      return;
    }
    database
        .sql()
        .execute(
            RENEWAL,
            Database.fromNow(lease),
            val(claims.stream().map(Claim::owner).toArray(String[]::new)),
            val(claims.stream().map(Claim::epoch).toArray(Long[]::new)),
            inline(SessionId.OWNER_PREFIX.length() + 1));
  }

  /** The sessions whose workflows wait for the wake of a head start that has lost its lease. */
  public List<SessionId> lapsed() {
    return database
        .sql()
        .select(SESSIONS.ID)
        .from(SESSIONS)
        .where(
            SESSIONS.STATUS.eq(inline(Words.of(Session.Status.RUNNING))),
            SESSIONS.UNCLAIMED_SINCE.isNull(),
            SESSIONS.AHEAD_UNTIL.lt(currentInstant()))
        .fetch(row -> new SessionId(row.value1()));
  }

  /**
   * For a workflow with no head start to wait for. It has then seen a turn that waits on a card.
   */
  public Glance glance(SessionId id) {
    Session.Status status =
        database
            .sql()
            .select(SESSIONS.STATUS)
            .from(SESSIONS)
            .where(SESSIONS.ID.eq(id.value()))
            .fetchOptional(SESSIONS.STATUS)
            .map(word -> Words.to(Session.Status.class, word))
            .orElse(Session.Status.IDLE);
    return switch (status) {
      case IDLE -> Glance.IDLE;
      case RUNNING -> Glance.DUE;
      case WAITING -> seeCard(id).map(Glance::parkedOn).orElse(Glance.DUE);
    };
  }

  /** A decision that crosses this has a wake of its own, and every other move clears the call. */
  private Optional<String> seeCard(SessionId id) {
    return database
        .sql()
        .update(SESSIONS)
        .setNull(SESSIONS.UNCLAIMED_SINCE)
        .where(SESSIONS.ID.eq(id.value()), Sessions.PENDING_CARD.isNotNull())
        .returningResult(Sessions.PENDING_CARD)
        .fetchOptional()
        .map(Record1::value1);
  }

  private static boolean isDue(DSLContext transaction, SessionId id, SessionsRecord session) {
    return switch (status(session)) {
      case IDLE -> false;
      case RUNNING ->
          (session.getUnclaimedSince() != null || session.getAheadUntil() != null)
              && !session.getStopping()
              && !isLeased(transaction, session);
      case WAITING -> session.getWaitingCall() != null && !awaitsAnswer(transaction, id, session);
    };
  }

  /** By PostgreSQL's clock, which is the one that all workers share. */
  private static boolean isLeased(DSLContext transaction, SessionsRecord session) {
    return session.getAheadUntil() != null
        && session.getAheadUntil().isAfter(transaction.fetchValue(currentInstant()));
  }

  private static boolean awaitsAnswer(
      DSLContext transaction, SessionId id, SessionsRecord session) {
    return status(session) == Session.Status.WAITING
        && !session.getStopping()
        && session.getWaitingCall() != null
        && Approvals.outcome(transaction, id.owner(), session.getWaitingCall()).isEmpty();
  }

  private static HeldTurn held(DSLContext transaction, SessionsRecord session, Claim claim) {
    boolean takenOver =
        status(session) == Session.Status.RUNNING
            && (session.getUnclaimedSince() == null || session.getAheadUntil() != null);
    return Turns.held(transaction, session, claim, session.getStopping(), takenOver);
  }

  private static Session.Status status(SessionsRecord session) {
    return Words.to(Session.Status.class, session.getStatus());
  }
}
