package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.currentInstant;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.when;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.SessionsRecord;
import dev.reeve.record.journal.Claim;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.Usage;
import dev.reeve.workflows.session.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jooq.DSLContext;
import org.jooq.Record2;
import org.jooq.SelectConditionStep;
import org.jooq.UpdateSetMoreStep;
import org.jspecify.annotations.Nullable;

/**
 * Moves a session's current turn between running, parked and ended. Every move advances the epoch.
 * Locks are always taken in the order journal, session, card.
 */
public final class Turns {

  /**
   * A turn's session, locked until the transaction ends, so that no more messages can join it.
   *
   * @param untaken the messages that joined it since it last looked
   */
  public record Closing(SessionsRecord session, List<Event.MessageReceived> untaken) {
    /** Whether a message under admission has been promised that this turn is still open. */
    public boolean isReserved() {
      return session.getReservedUntil() != null
          && session.getReservedUntil().isAfter(Instant.now())
          && session.getLastTurn().equals(session.getTurn());
    }
  }

  /** A session that has a turn, and its place in the order of creation. */
  public record Open(SessionId session, long position) {}

  private final Database database;

  public Turns(Database database) {
    this.database = database;
  }

  /**
   * Stores a stop and fences the current turn off, unless it is not the one named. If the caller
   * never closes it, a worker will.
   */
  public Optional<HeldTurn> stop(SessionId id, @Nullable Integer onlyTurn) {
    return database.transaction(transaction -> {
      var _ = Journal.lock(transaction, id.owner());
      SessionsRecord session = lock(transaction, id);
      if (Words.to(Session.Status.class, session.getStatus()) == Session.Status.IDLE
          || (onlyTurn != null && !onlyTurn.equals(session.getTurn()))) {
        return Optional.empty();
      }
      Claim claim = Journal.claim(transaction, id.owner());
      set(transaction, Session.Status.RUNNING)
          .set(SESSIONS.STOPPING, true)
          .set(SESSIONS.UNCLAIMED_SINCE, currentInstant())
          .where(SESSIONS.ID.eq(id.value()))
          .execute();
      return Optional.of(held(transaction, session, claim, true, true));
    });
  }

  /** A page of the sessions whose turn a worker has taken, and that has not moved for this long. */
  public List<Open> openAndQuietFor(Duration time, long afterPosition, int limit) {
    return openAndQuietFor(time)
        // The sum keeps the planner off the index that holds every idle session too.
        .and(SESSIONS.POSITION.plus(inline(0)).gt(afterPosition))
        .orderBy(SESSIONS.POSITION.plus(inline(0)))
        .limit(limit)
        .fetch(row -> new Open(new SessionId(row.value1()), row.value2()));
  }

  /** Those of these sessions of which the same holds. */
  public List<SessionId> openAndQuietFor(Duration time, Collection<SessionId> among) {
    return openAndQuietFor(time)
        .and(SESSIONS.ID.eq(any(among.stream().map(SessionId::value).toArray(String[]::new))))
        .fetch(row -> new SessionId(row.value1()));
  }

  private SelectConditionStep<Record2<String, Long>> openAndQuietFor(Duration time) {
    return database
        .sql()
        .select(SESSIONS.ID, SESSIONS.POSITION)
        .from(SESSIONS)
        .where(
            SESSIONS.STATUS.ne(inline(Words.of(Session.Status.IDLE))),
            SESSIONS.UNCLAIMED_SINCE.isNull(),
            SESSIONS.UPDATED_AT.le(Instant.now().minus(time)));
  }

  /** Records the call that the turn will resume from. Every other move clears it. */
  public static void park(DSLContext transaction, HeldTurn turn, String call, Usage soFar) {
    waiting(transaction, turn, soFar)
        .set(SESSIONS.WAITING_CALL, call)
        .where(SESSIONS.ID.eq(turn.session().value()))
        .execute();
  }

  /**
   * Parks the turn with no card. It holds nothing, and is claimed again at that time or on any
   * wake, so whoever claims it must look whether the reason still holds.
   *
   * @param reason a short sentence, which the session's status shows
   * @param until null to wait for a wake alone
   */
  public static Progress rest(
      DSLContext transaction, HeldTurn turn, String reason, @Nullable Instant until, Usage soFar) {
    waiting(transaction, turn, soFar)
        .set(SESSIONS.WAITING_REASON, reason)
        .set(SESSIONS.WAITING_UNTIL, until)
        .where(SESSIONS.ID.eq(turn.session().value()))
        .execute();
    return Progress.PARKED;
  }

  /**
   * Marks every resting turn as due, and returns their sessions. The sweep wakes those that the
   * caller does not.
   */
  public static List<SessionId> rouse(DSLContext transaction) {
    return transaction
        .update(SESSIONS)
        .set(SESSIONS.UNCLAIMED_SINCE, currentInstant())
        .where(
            SESSIONS.STATUS.eq(inline(Words.of(Session.Status.WAITING))),
            SESSIONS.WAITING_REASON.isNotNull())
        .returning(SESSIONS.ID)
        .fetch(row -> new SessionId(row.getId()));
  }

  public static Closing beginClose(DSLContext transaction, HeldTurn turn, long lastTaken) {
    SessionsRecord session = lock(transaction, turn.session());
    return new Closing(
        session,
        session.getLastInput() == lastTaken
            ? List.of()
            : Inbox.untaken(transaction, turn.session(), turn.number(), lastTaken));
  }

  /** Ends the turn, and makes the next buffered one current if there is one. */
  public static Progress close(DSLContext transaction, Closing closing, Usage usage) {
    SessionsRecord session = closing.session();
    boolean buffered = session.getLastTurn() > session.getTurn();
    var update =
        buffered
            ? set(transaction, Session.Status.RUNNING)
                .set(SESSIONS.TURN, session.getTurn() + 1)
                .set(SESSIONS.UNCLAIMED_SINCE, currentInstant())
            : set(transaction, Session.Status.IDLE).setNull(SESSIONS.UNCLAIMED_SINCE);
    update
        .set(SESSIONS.STOPPING, false)
        .setNull(SESSIONS.PARKED_USAGE)
        .set(SESSIONS.USAGE, Json.write(Json.read(session.getUsage(), Usage.class).plus(usage)))
        .where(SESSIONS.ID.eq(session.getId()))
        .execute();
    return buffered ? Progress.MORE : Progress.IDLE;
  }

  static SessionsRecord lock(DSLContext transaction, SessionId id) {
    return find(transaction, id).orElseThrow(() -> Sessions.notFound(id));
  }

  /**
   * Locks the session if it exists. Throws while it is being deleted, when its id is not free yet.
   */
  static Optional<SessionsRecord> find(DSLContext transaction, SessionId id) {
    Optional<SessionsRecord> session =
        transaction
            .selectFrom(SESSIONS)
            .where(SESSIONS.ID.eq(id.value()))
            .forNoKeyUpdate()
            .fetchOptional();
    if (session.isPresent() && session.get().getDeleting()) {
      throw Failure.notFound(
          "session_not_found", "The session " + id.value() + " is being deleted.");
    }
    return session;
  }

  static UpdateSetMoreStep<SessionsRecord> set(DSLContext transaction, Session.Status status) {
    return transaction
        .update(SESSIONS)
        .set(SESSIONS.STATUS, Words.of(status))
        .setNull(SESSIONS.AHEAD_UNTIL)
        .setNull(SESSIONS.WAITING_CALL)
        .setNull(SESSIONS.WAITING_REASON)
        .setNull(SESSIONS.WAITING_UNTIL)
        .set(SESSIONS.UPDATED_AT, currentInstant());
  }

  private static UpdateSetMoreStep<SessionsRecord> waiting(
      DSLContext transaction, HeldTurn turn, Usage journaled) {
    return set(transaction, Session.Status.WAITING)
        // The journal has the working time only up to the last model answer.
        .set(SESSIONS.PARKED_USAGE, Json.write(journaled.lastingAtLeast(turn.workMillis())))
        // No activity will report that a head start has parked, so the sweep stands in for its
        // wake.
        .set(
            SESSIONS.UNCLAIMED_SINCE,
            when(SESSIONS.AHEAD_UNTIL.isNull(), SESSIONS.UNCLAIMED_SINCE)
                .otherwise(currentInstant()));
  }

  static HeldTurn held(
      DSLContext transaction,
      SessionsRecord session,
      Claim claim,
      boolean stopping,
      boolean takenOver) {
    String parked = session.getParkedUsage();
    long worked = parked == null ? 0 : Json.read(parked, Usage.class).workMillis();
    return new HeldTurn(
        new SessionId(session.getId()),
        session.getTurn(),
        session.getRole(),
        session.getRuntime(),
        new Workstyle(
            session.getProject(),
            session.getWorktree(),
            session.getPullRequest(),
            session.getRoot(),
            RunPlace.read(session.getRunPlace())),
        Confines.of(session),
        Json.read(session.getUsage(), Usage.class),
        session.getParent() != null || session.getChildren() > 0,
        System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(worked),
        Children.commission(transaction, session),
        claim,
        stopping,
        takenOver);
  }
}
