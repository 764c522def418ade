package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.ADMISSIONS;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.SessionsRecord;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.journal.Event;
import dev.reeve.record.outbox.Outbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** A child has one task, which is its first turn, and which one turn of its parent outlasts. */
public final class Children {
  /** The kind of outbox letter whose payload is the owner of a child whose task must be stopped. */
  public static final String STOP = "stop child";

  /** Starts the reason of a turn that waits for its children. */
  public static final String WAITING_FOR = "Waiting for its children: ";

  public static final int TASK_TURN = 1;
  public static final int DEEPEST = 2;
  private static final int MOST_PER_TURN = 20;
  private static final int MOST_AT_ONCE = 5;

  /**
   * One child.
   *
   * @param reported whether its parent has been told how its task ended
   */
  public record Child(
      SessionId id, String role, int parentTurn, boolean working, boolean reported) {}

  private final Database database;

  public Children(Database database) {
    this.database = database;
  }

  /** The child of this call, created without a message unless an earlier attempt did that. */
  public static SessionId create(
      DSLContext transaction,
      SessionId parentId,
      String call,
      String role,
      Confines.Ceiling ceiling) {
    SessionsRecord parent = Turns.lock(transaction, parentId);
    Optional<String> earlier =
        transaction
            .select(SESSIONS.ID)
            .from(SESSIONS)
            .where(SESSIONS.PARENT.eq(parent.getId()), SESSIONS.PARENT_CALL.eq(call))
            .fetchOptional(SESSIONS.ID);
    if (earlier.isPresent()) {
      return new SessionId(earlier.get());
    }
    requireRoom(ofTurn(transaction, parent));
    var id = new SessionId(Ids.next("child"));
    EmptySessions.insert(
            transaction, id, role, new Workstyle(parent.getProject(), parent.getWorktree(), false))
        .set(SESSIONS.PARENT, parent.getId())
        .set(SESSIONS.ROOT, Objects.requireNonNullElse(parent.getRoot(), parent.getId()))
        .set(SESSIONS.PARENT_TURN, parent.getTurn())
        .set(SESSIONS.PARENT_CALL, call)
        .set(SESSIONS.RUN_PLACE, parent.getRunPlace())
        .set(SESSIONS.RUNTIME, role.equals(parent.getRole()) ? parent.getRuntime() : null)
        .set(SESSIONS.CONFINES, Json.write(Confines.of(parent).under(ceiling)))
        .execute();
    transaction
        .update(SESSIONS)
        .set(SESSIONS.CHILDREN, SESSIONS.CHILDREN.plus(1))
        .where(SESSIONS.ID.eq(parent.getId()))
        .execute();
    return id;
  }

  /** Its style has a root, so it creates no session if the child has been deleted meanwhile. */
  public static Submission task(SessionId child, SessionId parent, String text) {
    return new Submission(
        child, text, null, new Workstyle(null, false, false, parent.value()), "task");
  }

  /** Takes back a child whose task was refused. */
  public static boolean discardIfEmpty(DSLContext transaction, SessionId child) {
    boolean empty =
        transaction
                .deleteFrom(SESSIONS)
                .where(SESSIONS.ID.eq(child.value()), SESSIONS.TURN.eq(0))
                .execute()
            == 1;
    if (empty) {
      transaction.deleteFrom(ADMISSIONS).where(ADMISSIONS.SESSION_ID.eq(child.value())).execute();
    }
    return empty;
  }

  /** The user's messages that led to the session's task. Any other turn costs no query. */
  static @Nullable String commission(DSLContext transaction, SessionsRecord session) {
    if (session.getRoot() == null || session.getTurn() != TASK_TURN) {
      return null;
    }

    SessionsRecord parent = transaction.fetchSingle(SESSIONS, SESSIONS.ID.eq(session.getParent()));
    boolean delegated = parent.getParent() != null && session.getParentTurn() == TASK_TURN;
    SessionsRecord eldest = delegated ? parent : session;
    return Inbox.untaken(transaction, new SessionId(eldest.getParent()), eldest.getParentTurn(), 0)
        .stream()
        .map(Event.MessageReceived::text)
        .collect(Collectors.joining("\n\n"));
  }

  /**
   * Part of the transaction that ends the session's current turn: its parent or run is woken, and
   * its children are stopped. A session with neither costs no query.
   */
  public static List<Outbox.Letter> turnEnded(DSLContext transaction, SessionsRecord session) {
    List<Outbox.Letter> letters = new ArrayList<>();
    if (session.getParent() != null && session.getTurn() == TASK_TURN) {
      letters.addAll(
          Outbox.add(
              transaction, Decisions.WAKE, List.of(new SessionId(session.getParent()).owner())));
    }
    RunPlace place = RunPlace.read(session.getRunPlace());
    if (place != null && session.getParent() == null && session.getTurn() == TASK_TURN) {
      letters.addAll(Outbox.add(transaction, Decisions.WAKE, List.of(place.owner())));
    }
    if (session.getChildren() > 0) {
      letters.addAll(
          Outbox.add(
              transaction,
              STOP,
              ofTurn(transaction, session).stream()
                  .filter(Child::working)
                  .map(child -> child.id().owner())
                  .toList()));
    }
    return letters;
  }

  /** Oldest first. */
  public List<Child> of(SessionId parent) {
    return where(database.sql(), SESSIONS.PARENT.eq(parent.value()));
  }

  public List<Child> of(SessionId parent, int turn) {
    return where(
        database.sql(), SESSIONS.PARENT.eq(parent.value()).and(SESSIONS.PARENT_TURN.eq(turn)));
  }

  public void markReported(List<Child> children) {
    database
        .sql()
        .update(SESSIONS)
        .set(SESSIONS.REPORTED, true)
        .where(SESSIONS.ID.in(children.stream().map(child -> child.id().value()).toList()))
        .execute();
  }

  /** Whether the turn that spawned it is still open. */
  public boolean isWanted(SessionId child) {
    var parent = SESSIONS.as("p");
    return database
        .sql()
        .fetchExists(
            SESSIONS.join(parent).on(parent.ID.eq(SESSIONS.PARENT)),
            SESSIONS.ID.eq(child.value()),
            parent.TURN.eq(SESSIONS.PARENT_TURN),
            parent.STATUS.ne(Words.of(Session.Status.IDLE)));
  }

  private static void requireRoom(List<Child> siblings) {
    if (siblings.size() >= MOST_PER_TURN) {
      throw Failure.tooLarge(
          "too_many_children", "a turn may spawn at most " + MOST_PER_TURN + " children.");
    }
    if (siblings.stream().filter(Child::working).count() >= MOST_AT_ONCE) {
      throw Failure.tooLarge(
          "too_many_children",
          "at most " + MOST_AT_ONCE + " children work at once. Wait for one first.");
    }
  }

  private static List<Child> ofTurn(DSLContext sql, SessionsRecord parent) {
    return where(
        sql, SESSIONS.PARENT.eq(parent.getId()).and(SESSIONS.PARENT_TURN.eq(parent.getTurn())));
  }

  private static List<Child> where(DSLContext sql, Condition which) {
    return sql.selectFrom(SESSIONS)
        .where(which, SESSIONS.DELETING.isFalse())
        .orderBy(SESSIONS.POSITION)
        .fetch(row ->
            new Child(
                new SessionId(row.getId()),
                row.getRole(),
                row.getParentTurn(),
                row.getTurn() == TASK_TURN
                    && !row.getStatus().equals(Words.of(Session.Status.IDLE)),
                row.getReported()));
  }
}
