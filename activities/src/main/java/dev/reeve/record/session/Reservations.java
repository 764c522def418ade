package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.ADMISSIONS;
import static dev.reeve.migrations.jooq.Tables.MESSAGES;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static org.jooq.impl.DSL.currentInstant;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.max;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.AdmissionsRecord;
import dev.reeve.migrations.jooq.tables.records.SessionsRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Reserves the place that {@link Inbox} would give a message, before it is stored. A session has
 * one open reservation at most, which leaves that state once: consumed, cancelled or expired.
 */
public final class Reservations {
  /** What came of asking for a place. */
  public sealed interface Offer {
    /** The place is held. */
    record Reserved(Admission admission, SessionLabel session) implements Offer {}

    /** Another message holds it for now. */
    record Busy() implements Offer {}

    /** A request with the same idempotency key has already stored the message. */
    record Stored(Receipt receipt) implements Offer {}
  }

  private enum Status {
    RESERVED,
    CONSUMED,
    CANCELLED,
    EXPIRED
  }

  private static final String NOT_FOUND = "admission_not_found";
  private static final String CONSUMED = "admission_already_consumed";
  private static final String STALE = "admission_stale";

  /** The codes of the refusals after which a new reservation can succeed at once. */
  public static final Set<String> OVERTAKEN = Set.of(NOT_FOUND, CONSUMED, STALE);

  private static final Condition OPEN = ADMISSIONS.STATUS.eq(inline(Words.of(Status.RESERVED)));

  private final Database database;

  public Reservations(Database database) {
    this.database = database;
  }

  /** A retry of a request whose process died finds its own reservation, and renews it. */
  public Offer reserve(Submission message, RoleCheck checkRole, Duration ttl) {
    SessionId id = message.session();
    return database.transaction(transaction -> {
      SessionsRecord session = enter(transaction, id);
      if (session != null) {
        Inbox.requireMatch(message, session);
        Optional<Receipt> earlier = Inbox.earlier(transaction, message, session);
        if (earlier.isPresent()) {
          return new Offer.Stored(withItsAdmission(transaction, earlier.get()));
        }
      }
      AdmissionsRecord row = open(transaction, id);
      if (row == null) {
        row =
            insert(
                transaction,
                message,
                session,
                Inbox.place(transaction, message, session, checkRole),
                ttl);
      } else if (row.getRetryDigest() != null
          && row.getRetryDigest().equals(retryDigest(message))) {
        row =
            transaction
                .update(ADMISSIONS)
                .set(ADMISSIONS.EXPIRES_AT, Database.fromNow(ttl))
                .where(ADMISSIONS.ID.eq(row.getId()))
                .returning()
                .fetchSingle();
      } else {
        return new Offer.Busy();
      }
      markSession(transaction, id, row.getExpiresAt());
      return new Offer.Reserved(admission(row), Inbox.label(message, session));
    });
  }

  /**
   * Stores the message in its reserved place, exactly once.
   *
   * @param alongside what is to commit with it
   */
  public Receipt consume(
      String admissionId, Submission message, BiConsumer<DSLContext, Receipt> alongside) {
    return database.transaction(transaction -> {
      SessionsRecord session = enter(transaction, message.session());
      AdmissionsRecord row = consumable(transaction, admissionId, message.session());
      var place =
          new Inbox.Place(
              row.getMessageId(),
              row.getInput(),
              row.getTurn(),
              Words.to(Disposition.class, row.getDisposition()));
      if (session != null) {
        Inbox.requireMatch(message, session);
      }
      if (session == null
          ? row.getAfterInput() != 0 || !Inbox.create(transaction, message, place.input())
          : !stillHolds(place, row.getAfterInput(), session)) {
        throw Failure.conflict(STALE, "The session has moved on since " + admissionId + ".");
      }
      end(transaction, message.session(), admissionId, Status.CONSUMED);
      Receipt receipt = Inbox.put(transaction, message, session, place).with(admission(row));
      alongside.accept(transaction, receipt);
      return receipt;
    });
  }

  /** Frees the place, unless the reservation has already ended. */
  public void cancel(SessionId session, String admissionId) {
    var _ =
        database.transaction(transaction -> {
          var _ = enter(transaction, session);
          end(transaction, session, admissionId, Status.CANCELLED);
          return true;
        });
  }

  public static Failure expired() {
    return new Failure(
        Failure.Kind.GONE,
        "admission_expired",
        "The message's reservation expired before the policy allowed it. Send it again.",
        null);
  }

  /**
   * Locks the session, and expires what is overdue. The advisory lock stands in for the row of a
   * session that does not exist yet.
   */
  private static @Nullable SessionsRecord enter(DSLContext transaction, SessionId id) {
    transaction.execute("select pg_advisory_xact_lock(hashtextextended(?, 0))", id.owner());
    SessionsRecord session = Turns.find(transaction, id).orElse(null);
    transaction
        .update(ADMISSIONS)
        .set(ADMISSIONS.STATUS, Words.of(Status.EXPIRED))
        .where(ADMISSIONS.SESSION_ID.eq(id.value()), OPEN)
        .and(ADMISSIONS.EXPIRES_AT.le(currentInstant()))
        .execute();
    return session;
  }

  private static @Nullable AdmissionsRecord open(DSLContext transaction, SessionId id) {
    return transaction.fetchOne(ADMISSIONS, ADMISSIONS.SESSION_ID.eq(id.value()), OPEN);
  }

  private static AdmissionsRecord insert(
      DSLContext transaction,
      Submission message,
      @Nullable SessionsRecord session,
      Inbox.Place place,
      Duration ttl) {
    String id = message.session().value();
    Long lastReserved =
        transaction
            .select(max(ADMISSIONS.INPUT))
            .from(ADMISSIONS)
            .where(ADMISSIONS.SESSION_ID.eq(id))
            .fetchSingle()
            .value1();
    SessionsRecord busy = place.disposition() == Disposition.NEW_TURN ? null : session;
    String opener = busy == null ? place.messageId() : lastOpener(transaction, id);
    return transaction
        .insertInto(ADMISSIONS)
        .set(ADMISSIONS.ID, Ids.next("adm"))
        .set(ADMISSIONS.SESSION_ID, id)
        .set(
            ADMISSIONS.INPUT,
            Math.max(place.input(), Objects.requireNonNullElse(lastReserved, 0L) + 1))
        .set(ADMISSIONS.AFTER_INPUT, place.input() - 1)
        .set(ADMISSIONS.TURN, place.turn())
        .set(ADMISSIONS.DISPOSITION, Words.of(place.disposition()))
        .set(ADMISSIONS.LINEAGE_ID, "lin_" + Digests.of(id + "/" + opener).substring(0, 16))
        .set(ADMISSIONS.ACTIVE_RESPONSE_ID, busy == null ? null : id + "/" + busy.getTurn())
        .set(ADMISSIONS.MESSAGE_ID, place.messageId())
        .set(ADMISSIONS.RETRY_DIGEST, retryDigest(message))
        .set(ADMISSIONS.STATUS, Words.of(Status.RESERVED))
        .set(ADMISSIONS.EXPIRES_AT, Database.fromNow(ttl))
        .returning()
        .fetchSingle();
  }

  /** A lineage is named after the message that ended the last idle spell, admitted or not. */
  private static String lastOpener(DSLContext transaction, String session) {
    return transaction
        .select(MESSAGES.ID)
        .from(MESSAGES)
        .where(
            MESSAGES.SESSION_ID.eq(session),
            MESSAGES.DISPOSITION.eq(Words.of(Disposition.NEW_TURN)))
        .orderBy(MESSAGES.INPUT.desc())
        .limit(1)
        .fetchOptional(MESSAGES.ID)
        .orElse("");
  }

  private static AdmissionsRecord consumable(DSLContext transaction, String id, SessionId session) {
    AdmissionsRecord row = transaction.fetchOne(ADMISSIONS, ADMISSIONS.ID.eq(id));
    if (row == null) {
      throw Failure.notFound(NOT_FOUND, "There is no admission " + id + ".");
    }
    if (!row.getSessionId().equals(session.value())) {
      throw Failure.conflict("admission_session_mismatch", id + " belongs to another session.");
    }
    return switch (Words.to(Status.class, row.getStatus())) {
      case RESERVED -> row;
      case CONSUMED -> throw Failure.conflict(CONSUMED, id + " has already stored its message.");
      case CANCELLED -> throw Failure.notFound(NOT_FOUND, id + " was cancelled.");
      case EXPIRED -> throw expired();
    };
  }

  /** A turn waits for a reservation before it completes, but not before it stops or fails. */
  private static boolean stillHolds(Inbox.Place place, long afterInput, SessionsRecord session) {
    boolean idle = Words.to(Session.Status.class, session.getStatus()) == Session.Status.IDLE;
    return session.getLastInput() == afterInput
        && switch (place.disposition()) {
          case NEW_TURN -> idle;
          case ACTIVE_STEER -> !idle && !session.getStopping();
          case NEXT_TURN_BUFFER -> !idle;
        };
  }

  private static void end(DSLContext transaction, SessionId session, String id, Status status) {
    int ended =
        transaction
            .update(ADMISSIONS)
            .set(ADMISSIONS.STATUS, Words.of(status))
            .where(ADMISSIONS.ID.eq(id), ADMISSIONS.SESSION_ID.eq(session.value()), OPEN)
            .execute();
    if (ended == 1) {
      markSession(transaction, session, null);
    }
  }

  private static void markSession(DSLContext transaction, SessionId id, @Nullable Instant until) {
    transaction
        .update(SESSIONS)
        .set(SESSIONS.RESERVED_UNTIL, until)
        .where(SESSIONS.ID.eq(id.value()))
        .execute();
  }

  private static Receipt withItsAdmission(DSLContext transaction, Receipt receipt) {
    return transaction
        .fetchOptional(
            ADMISSIONS,
            ADMISSIONS.SESSION_ID.eq(receipt.session().id().value()),
            ADMISSIONS.INPUT.eq(receipt.input()),
            ADMISSIONS.MESSAGE_ID.eq(receipt.messageId()))
        .map(row -> receipt.with(admission(row)))
        .orElse(receipt);
  }

  private static @Nullable String retryDigest(Submission message) {
    return message.idempotencyKey() == null ? null : Digests.of(Json.write(message));
  }

  private static Admission admission(AdmissionsRecord row) {
    return new Admission(
        row.getId(),
        row.getInput(),
        Words.to(Disposition.class, row.getDisposition()),
        row.getLineageId(),
        row.getActiveResponseId());
  }
}
