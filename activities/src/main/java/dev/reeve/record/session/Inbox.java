package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.MESSAGES;
import static dev.reeve.migrations.jooq.Tables.PROJECTS;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static java.util.Objects.requireNonNullElse;
import static org.jooq.impl.DSL.currentInstant;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.MessagesRecord;
import dev.reeve.migrations.jooq.tables.records.SessionsRecord;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Usage;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Stores messages. The session's row lock gives each one its place, its turn and its disposition.
 */
public final class Inbox {
  record Place(String messageId, long input, int turn, Disposition disposition) {}

  /** Rolls back the creation of a session. */
  private static final class Selected extends RuntimeException {}

  public static final String DEFAULT_ROLE = "default";
  private static final int MOST_BUFFERED_TURNS = 1_000;

  private final Database database;

  public Inbox(Database database) {
    this.database = database;
  }

  /**
   * Creates the session on first use.
   *
   * @param checkRole throws if a role cannot take a new turn, and then nothing is stored
   */
  public Receipt store(Submission message, RoleCheck checkRole) {
    return storeUnless(_ -> false, message, checkRole).orElseThrow();
  }

  /** The same, but nothing is stored for a session whose messages need {@link Reservations}. */
  public Optional<Receipt> storeUnless(
      Predicate<SessionLabel> selected, Submission message, RoleCheck checkRole) {
    try {
      return Optional.of(
          database.transaction(transaction -> {
            SessionsRecord session =
                create(transaction, message, 1) ? null : Turns.lock(transaction, message.session());
            if (selected.test(label(message, session))) {
              throw new Selected();
            }
            if (session != null) {
              requireMatch(message, session);
              Optional<Receipt> earlier = earlier(transaction, message, session);
              if (earlier.isPresent()) {
                return earlier.get();
              }
            }
            return put(
                transaction, message, session, place(transaction, message, session, checkRole));
          }));
    } catch (Selected _) {
      return Optional.empty();
    }
  }

  /** The turn's messages after the one that it took last, in order. */
  public List<Event.MessageReceived> untaken(SessionId id, int turn, long lastTaken) {
    return untaken(database.sql(), id, turn, lastTaken);
  }

  /** The session's open turn, if its first message came before this time. */
  public Optional<Integer> openTurnFromBefore(SessionId id, Instant time) {
    return database
        .sql()
        .selectDistinct(SESSIONS.TURN)
        .from(
            SESSIONS
                .join(MESSAGES)
                .on(MESSAGES.SESSION_ID.eq(SESSIONS.ID), MESSAGES.TURN.eq(SESSIONS.TURN)))
        .where(
            SESSIONS.ID.eq(id.value()),
            SESSIONS.STATUS.ne(Words.of(Session.Status.IDLE)),
            MESSAGES.CREATED_AT.le(time))
        .fetchOptional(SESSIONS.TURN);
  }

  static List<Event.MessageReceived> untaken(
      DSLContext sql, SessionId id, int turn, long lastTaken) {
    return sql.select(MESSAGES.ID, MESSAGES.INPUT, MESSAGES.TEXT, MESSAGES.OUTPUT_SCHEMA)
        .from(MESSAGES)
        .where(
            MESSAGES.SESSION_ID.eq(id.value()),
            MESSAGES.INPUT.gt(lastTaken),
            MESSAGES.TURN.eq(turn))
        .orderBy(MESSAGES.INPUT)
        .fetch(row ->
            new Event.MessageReceived(
                row.value1(),
                row.value2(),
                row.value3(),
                row.value4() == null ? null : Json.MAPPER.readTree(row.value4())));
  }

  /** Returns false if the session exists. */
  static boolean create(DSLContext transaction, Submission message, long firstInput) {
    return transaction
            .insertInto(SESSIONS)
            .set(SESSIONS.ID, message.session().value())
            .set(SESSIONS.ROLE, label(message, null).role())
            .set(SESSIONS.RUNTIME, message.runtime())
            .set(SESSIONS.PROJECT, message.style().project())
            .set(SESSIONS.WORKTREE, message.style().worktree())
            .set(SESSIONS.PULL_REQUEST, message.style().pullRequest())
            .set(SESSIONS.STATUS, Words.of(Session.Status.RUNNING))
            .set(SESSIONS.TURN, 1)
            .set(SESSIONS.LAST_TURN, 1)
            .set(SESSIONS.LAST_INPUT, firstInput)
            .set(SESSIONS.UNCLAIMED_SINCE, currentInstant())
            .set(SESSIONS.USAGE, Json.write(Usage.NONE))
            .onConflict(SESSIONS.ID)
            .doNothing()
            .execute()
        == 1;
  }

  static SessionLabel label(Submission message, @Nullable SessionsRecord session) {
    return session == null
        ? new SessionLabel(
            message.session(),
            requireNonNullElse(message.role(), DEFAULT_ROLE),
            message.style().project())
        : new SessionLabel(message.session(), session.getRole(), session.getProject());
  }

  static void requireMatch(Submission message, SessionsRecord session) {
    requireSame("role", message.role(), session.getRole());
    requireSame("project", message.style().project(), session.getProject());
    if ((message.style().worktree() && !session.getWorktree())
        || (message.style().pullRequest() && !session.getPullRequest())) {
      throw Failure.conflict(
          "worktree_mismatch",
          "A session's first message decides whether it has a worktree and opens pull requests. Start another session.");
    }
  }

  /**
   * Decides what becomes of a message, or refuses it.
   *
   * @param session locked, or null if the message creates it
   */
  static Place place(
      DSLContext transaction,
      Submission message,
      @Nullable SessionsRecord session,
      RoleCheck checkRole) {
    String project = session == null ? message.style().project() : session.getProject();
    RunPlace run = session == null ? null : RunPlace.read(session.getRunPlace());
    Supplier<Optional<String>> pin =
        () ->
            run != null
                ? Optional.of(run.revision())
                : transaction
                    .select(PROJECTS.PINNED)
                    .from(PROJECTS)
                    .where(PROJECTS.NAME.eq(project))
                    .fetchOptional(PROJECTS.PINNED);
    if (session == null) {
      // It would have none of the child's confines.
      if (message.style().root() != null) {
        throw Sessions.notFound(message.session());
      }
      checkRole.require(label(message, null).role(), message.runtime(), pin);
      return new Place(Ids.next("msg"), 1, 1, Disposition.NEW_TURN);
    }
    Disposition disposition = disposition(session);
    if (disposition != Disposition.ACTIVE_STEER || message.runtime() != null) {
      checkRole.require(session.getRole(), runtime(message, session), pin);
    }
    if (session.getLastTurn() - session.getTurn() >= MOST_BUFFERED_TURNS) {
      throw Failure.tooLarge(
          "too_many_messages",
          "This session already has " + MOST_BUFFERED_TURNS + " messages buffered.");
    }
    int turn =
        disposition == Disposition.ACTIVE_STEER ? session.getTurn() : session.getLastTurn() + 1;
    return new Place(Ids.next("msg"), session.getLastInput() + 1, turn, disposition);
  }

  /** The session is null if this transaction has just created it. */
  static Receipt put(
      DSLContext transaction, Submission message, @Nullable SessionsRecord session, Place place) {
    if (session != null) {
      advance(transaction, message, session, place);
    }
    transaction
        .insertInto(MESSAGES)
        .set(MESSAGES.SESSION_ID, message.session().value())
        .set(MESSAGES.INPUT, place.input())
        .set(MESSAGES.ID, place.messageId())
        .set(MESSAGES.TURN, place.turn())
        .set(MESSAGES.DISPOSITION, Words.of(place.disposition()))
        .set(MESSAGES.TEXT, message.text())
        .set(MESSAGES.OUTPUT_SCHEMA, schemaOf(message))
        .set(MESSAGES.IDEMPOTENCY_KEY, message.idempotencyKey())
        .execute();
    return new Receipt(
        label(message, session),
        place.messageId(),
        place.input(),
        place.turn(),
        place.disposition(),
        false,
        null);
  }

  private static void advance(
      DSLContext transaction, Submission message, SessionsRecord session, Place place) {
    var update =
        transaction
            .update(SESSIONS)
            .set(SESSIONS.RUNTIME, runtime(message, session))
            .set(SESSIONS.LAST_TURN, place.turn())
            .set(SESSIONS.LAST_INPUT, place.input())
            .set(SESSIONS.UPDATED_AT, currentInstant());
    if (place.disposition() == Disposition.NEW_TURN) {
      update =
          update
              .set(SESSIONS.STATUS, Words.of(Session.Status.RUNNING))
              .set(SESSIONS.TURN, place.turn())
              .set(SESSIONS.UNCLAIMED_SINCE, currentInstant());
    }
    update.where(SESSIONS.ID.eq(session.getId())).execute();
  }

  private static @Nullable String runtime(Submission message, SessionsRecord session) {
    return message.runtime() == null ? session.getRuntime() : message.runtime();
  }

  /** A message may not overtake a buffered one, nor join a turn that is being stopped. */
  private static Disposition disposition(SessionsRecord session) {
    return switch (Words.to(Session.Status.class, session.getStatus())) {
      case IDLE -> Disposition.NEW_TURN;
      case WAITING -> Disposition.NEXT_TURN_BUFFER;
      case RUNNING ->
          session.getStopping() || session.getLastTurn() > session.getTurn()
              ? Disposition.NEXT_TURN_BUFFER
              : Disposition.ACTIVE_STEER;
    };
  }

  static Optional<Receipt> earlier(
      DSLContext transaction, Submission message, SessionsRecord session) {
    if (message.idempotencyKey() == null) {
      return Optional.empty();
    }
    return transaction
        .fetchOptional(
            MESSAGES,
            MESSAGES.SESSION_ID.eq(message.session().value()),
            MESSAGES.IDEMPOTENCY_KEY.eq(message.idempotencyKey()))
        .map(stored -> repeatOf(stored, message, label(message, session)));
  }

  private static Receipt repeatOf(MessagesRecord stored, Submission message, SessionLabel session) {
    if (!stored.getText().equals(message.text())
        || !Objects.equals(stored.getOutputSchema(), schemaOf(message))) {
      throw Failure.conflict(
          "idempotency_key_reused",
          "That Idempotency-Key already stored another text or schema, as " + stored.getId() + ".");
    }
    return new Receipt(
        session,
        stored.getId(),
        stored.getInput(),
        stored.getTurn(),
        Words.to(Disposition.class, stored.getDisposition()),
        true,
        null);
  }

  private static @Nullable String schemaOf(Submission message) {
    return message.outputSchema() == null ? null : Json.write(message.outputSchema());
  }

  private static void requireSame(String field, @Nullable String named, @Nullable String actual) {
    if (named != null && !named.equals(actual)) {
      throw Failure.conflict(
          field + "_mismatch",
          "This session has %s. Start another session to use %s."
              .formatted(actual == null ? "no " + field : "the " + field + " " + actual, named));
    }
  }
}
