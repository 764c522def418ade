package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.APPROVALS;
import static dev.reeve.migrations.jooq.Tables.EVENTS;
import static dev.reeve.migrations.jooq.Tables.MESSAGES;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static dev.reeve.migrations.jooq.Tables.WAITERS;
import static org.jooq.impl.DSL.coalesce;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.left;
import static org.jooq.impl.DSL.max;
import static org.jooq.impl.DSL.noCondition;
import static org.jooq.impl.DSL.select;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.SelectConditionStep;
import org.jspecify.annotations.Nullable;

/** Reads sessions. */
public final class Sessions {
  private static final Field<String> OWNER = inline(SessionId.OWNER_PREFIX).concat(SESSIONS.ID);

  private static final Field<String> TITLE =
      field(
              select(left(MESSAGES.TEXT, inline(200)))
                  .from(MESSAGES)
                  .where(MESSAGES.SESSION_ID.eq(SESSIONS.ID))
                  .orderBy(MESSAGES.INPUT)
                  .limit(inline(1)))
          .as("title");

  private static final Field<String> LAST_ENDING =
      field(
              select(EVENTS.DATA)
                  .from(EVENTS)
                  .where(EVENTS.OWNER.eq(OWNER), Journal.ofType(Event.TurnEnded.class))
                  .orderBy(EVENTS.TURN.desc())
                  .limit(inline(1)))
          .as("last_ending");

  private static final Field<Long> LAST_SEQUENCE =
      field(
              select(coalesce(max(EVENTS.SEQUENCE), inline(0L)))
                  .from(EVENTS)
                  .where(EVENTS.OWNER.eq(OWNER)))
          .as("last_sequence");

  static final Field<String> PENDING_CARD =
      field(
          select(WAITERS.APPROVAL_ID)
              .from(WAITERS.join(APPROVALS).on(APPROVALS.ID.eq(WAITERS.APPROVAL_ID)))
              .where(
                  Approvals.PENDING,
                  WAITERS.OWNER.eq(OWNER.collate("default")),
                  WAITERS.CALL.eq(SESSIONS.WAITING_CALL)));

  private static final Field<String> APPROVAL_ID = PENDING_CARD.as("approval_id");

  private final Database database;

  public Sessions(Database database) {
    this.database = database;
  }

  public Session get(SessionId id) {
    return find(id).orElseThrow(() -> notFound(id));
  }

  public Optional<Session> find(SessionId id) {
    return where(SESSIONS.ID.eq(id.value())).fetchOptional(this::session);
  }

  public Page<Session> children(SessionId parent, Paging paging) {
    return paging.fetch(
        where(SESSIONS.PARENT.eq(parent.value())), SESSIONS.POSITION, this::session);
  }

  public Page<Session> list(Session.@Nullable Status status, Paging paging) {
    return search(status, null, paging);
  }

  /** Those with the text in their id, role or project, or in a message that they were sent. */
  public Page<Session> search(
      Session.@Nullable Status status, @Nullable String text, Paging paging) {
    Condition wanted = status == null ? noCondition() : is(status);
    if (text == null) {
      return page(wanted, paging);
    }
    var mentions = new Mentions(text);
    Page<Session> newest = page(wanted.and(mentions.amongNewest(paging)), paging);
    return newest.next() != null ? newest : page(wanted.and(mentions.anywhere()), paging);
  }

  private Page<Session> page(Condition condition, Paging paging) {
    return paging.fetch(where(condition), SESSIONS.POSITION, this::session);
  }

  public int count(Session.Status status) {
    return database.sql().fetchCount(SESSIONS, is(status));
  }

  /** The sessions with a stored message or stop that no worker has taken for this long. */
  public List<SessionId> unclaimedFor(Duration time) {
    return database
        .sql()
        .select(SESSIONS.ID)
        .from(SESSIONS)
        .where(
            SESSIONS.STATUS.ne(inline(Words.of(Session.Status.IDLE))),
            SESSIONS.UNCLAIMED_SINCE.le(Database.fromNow(time.negated())))
        .orderBy(SESSIONS.UNCLAIMED_SINCE)
        .fetch(row -> new SessionId(row.value1()));
  }

  static Failure notFound(SessionId id) {
    return Failure.notFound("session_not_found", "There is no session " + id.value() + ".");
  }

  private static Condition is(Session.Status status) {
    return SESSIONS.STATUS.eq(inline(Words.of(status)));
  }

  private SelectConditionStep<Record> where(Condition condition) {
    return database
        .sql()
        .select(SESSIONS.fields())
        .select(TITLE, LAST_ENDING, LAST_SEQUENCE, APPROVAL_ID)
        .from(SESSIONS)
        .where(condition, SESSIONS.DELETING.isFalse());
  }

  /** Whoever follows a parent is the one to ask for its children. */
  private @Nullable String card(Record row) {
    boolean waitsForChildren =
        row.get(APPROVAL_ID) == null
            && row.get(SESSIONS.CHILDREN) > 0
            && row.get(SESSIONS.WAITING_REASON) != null;
    if (!waitsForChildren) {
      return row.get(APPROVAL_ID);
    }
    String id = row.get(SESSIONS.ID);
    return database
        .sql()
        .select(APPROVALS.ID)
        .from(
            SESSIONS
                .join(WAITERS)
                .on(WAITERS.OWNER.eq(OWNER.collate("default")))
                .join(APPROVALS)
                .on(APPROVALS.ID.eq(WAITERS.APPROVAL_ID)))
        .where(SESSIONS.PARENT.eq(id).or(SESSIONS.ROOT.eq(id)), Approvals.PENDING)
        .orderBy(APPROVALS.POSITION)
        .limit(1)
        .fetchOne(APPROVALS.ID);
  }

  private Session session(Record row) {
    String ending = row.get(LAST_ENDING);
    String parked = row.get(SESSIONS.PARKED_USAGE);
    return new Session(
        row.get(SESSIONS.ID),
        row.get(TITLE),
        row.get(SESSIONS.ROLE),
        row.get(SESSIONS.RUNTIME),
        row.get(SESSIONS.PROJECT),
        row.get(SESSIONS.WORKTREE),
        row.get(SESSIONS.PULL_REQUEST),
        row.get(SESSIONS.PARENT),
        row.get(SESSIONS.ROOT),
        RunPlace.read(row.get(SESSIONS.RUN_PLACE)),
        row.get(SESSIONS.FORKED_FROM),
        row.get(SESSIONS.FORKED_AT_TURN),
        Words.to(Session.Status.class, row.get(SESSIONS.STATUS)),
        row.get(SESSIONS.TURN),
        card(row),
        row.get(SESSIONS.WAITING_REASON),
        row.get(SESSIONS.WAITING_UNTIL),
        ending == null ? null : Json.read(ending, Event.TurnEnded.class).text(),
        Json.read(row.get(SESSIONS.USAGE), Usage.class)
            .plus(parked == null ? Usage.NONE : Json.read(parked, Usage.class)),
        row.get(LAST_SEQUENCE),
        row.get(SESSIONS.CREATED_AT),
        row.get(SESSIONS.UPDATED_AT));
  }
}
