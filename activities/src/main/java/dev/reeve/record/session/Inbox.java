package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.MESSAGES;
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
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Stores messages. The session's row lock gives each one its place, its turn and its disposition.
 */
public final class Inbox {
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
    return database.transaction(
        transaction ->
            create(transaction, message, checkRole)
                ? insert(transaction, message, 1, 1, Disposition.NEW_TURN)
                : add(transaction, message, checkRole));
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
        .fetch(
            row ->
                new Event.MessageReceived(
                    row.value1(),
                    row.value2(),
                    row.value3(),
                    row.value4() == null ? null : Json.MAPPER.readTree(row.value4())));
  }

  private static boolean create(DSLContext transaction, Submission message, RoleCheck checkRole) {
    String role = requireNonNullElse(message.role(), DEFAULT_ROLE);
    boolean created =
        transaction
                .insertInto(SESSIONS)
                .set(SESSIONS.ID, message.session().value())
                .set(SESSIONS.ROLE, role)
                .set(SESSIONS.RUNTIME, message.runtime())
                .set(SESSIONS.PROJECT, message.style().project())
                .set(SESSIONS.WORKTREE, message.style().worktree())
                .set(SESSIONS.PULL_REQUEST, message.style().pullRequest())
                .set(SESSIONS.STATUS, Words.of(Session.Status.RUNNING))
                .set(SESSIONS.TURN, 1)
                .set(SESSIONS.LAST_TURN, 1)
                .set(SESSIONS.LAST_INPUT, 1L)
                .set(SESSIONS.UNCLAIMED_SINCE, currentInstant())
                .set(SESSIONS.USAGE, Json.write(Usage.NONE))
                .onConflict(SESSIONS.ID)
                .doNothing()
                .execute()
            == 1;
    if (created) {
      checkRole.require(role, message.runtime());
    }
    return created;
  }

  private static Receipt add(DSLContext transaction, Submission message, RoleCheck checkRole) {
    SessionsRecord session = Turns.lock(transaction, message.session());
    requireSame("role", message.role(), session.getRole());
    requireSame("project", message.style().project(), session.getProject());
    if ((message.style().worktree() && !session.getWorktree())
        || (message.style().pullRequest() && !session.getPullRequest())) {
      throw Failure.conflict(
          "worktree_mismatch",
          "A session's first message decides whether it has a worktree and opens pull requests. Start another session.");
    }
    Optional<Receipt> earlier = earlier(transaction, message);
    if (earlier.isPresent()) {
      return earlier.get();
    }

    Disposition disposition = disposition(session);
    String runtime = message.runtime() == null ? session.getRuntime() : message.runtime();
    if (disposition != Disposition.ACTIVE_STEER || message.runtime() != null) {
      checkRole.require(session.getRole(), runtime);
    }
    if (session.getLastTurn() - session.getTurn() >= MOST_BUFFERED_TURNS) {
      throw Failure.tooLarge(
          "too_many_messages",
          "This session already has " + MOST_BUFFERED_TURNS + " messages buffered.");
    }
    int turn =
        disposition == Disposition.ACTIVE_STEER ? session.getTurn() : session.getLastTurn() + 1;
    long input = session.getLastInput() + 1;
    var update =
        transaction
            .update(SESSIONS)
            .set(SESSIONS.RUNTIME, runtime)
            .set(SESSIONS.LAST_TURN, turn)
            .set(SESSIONS.LAST_INPUT, input)
            .set(SESSIONS.UPDATED_AT, currentInstant());
    if (disposition == Disposition.NEW_TURN) {
      update =
          update
              .set(SESSIONS.STATUS, Words.of(Session.Status.RUNNING))
              .set(SESSIONS.TURN, turn)
              .set(SESSIONS.UNCLAIMED_SINCE, currentInstant());
    }
    update.where(SESSIONS.ID.eq(session.getId())).execute();
    return insert(transaction, message, input, turn, disposition);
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

  private static Optional<Receipt> earlier(DSLContext transaction, Submission message) {
    if (message.idempotencyKey() == null) {
      return Optional.empty();
    }
    return transaction
        .fetchOptional(
            MESSAGES,
            MESSAGES.SESSION_ID.eq(message.session().value()),
            MESSAGES.IDEMPOTENCY_KEY.eq(message.idempotencyKey()))
        .map(stored -> repeatOf(stored, message));
  }

  private static Receipt repeatOf(MessagesRecord stored, Submission message) {
    if (!stored.getText().equals(message.text())
        || !Objects.equals(stored.getOutputSchema(), schemaOf(message))) {
      throw Failure.conflict(
          "idempotency_key_reused",
          "That Idempotency-Key already stored another text or schema, as " + stored.getId() + ".");
    }
    return new Receipt(
        stored.getId(),
        stored.getInput(),
        stored.getTurn(),
        Words.to(Disposition.class, stored.getDisposition()),
        true);
  }

  private static Receipt insert(
      DSLContext transaction, Submission message, long input, int turn, Disposition disposition) {
    String id = Ids.next("msg");
    transaction
        .insertInto(MESSAGES)
        .set(MESSAGES.SESSION_ID, message.session().value())
        .set(MESSAGES.INPUT, input)
        .set(MESSAGES.ID, id)
        .set(MESSAGES.TURN, turn)
        .set(MESSAGES.DISPOSITION, Words.of(disposition))
        .set(MESSAGES.TEXT, message.text())
        .set(MESSAGES.OUTPUT_SCHEMA, schemaOf(message))
        .set(MESSAGES.IDEMPOTENCY_KEY, message.idempotencyKey())
        .execute();
    return new Receipt(id, input, turn, disposition, false);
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
