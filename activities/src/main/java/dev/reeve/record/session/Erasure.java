package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.APPROVALS;
import static dev.reeve.migrations.jooq.Tables.EVENTS;
import static dev.reeve.migrations.jooq.Tables.GRANTS;
import static dev.reeve.migrations.jooq.Tables.JOURNALS;
import static dev.reeve.migrations.jooq.Tables.OUTBOX;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static dev.reeve.migrations.jooq.Tables.WAITERS;
import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.or;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.selectDistinct;
import static org.jooq.impl.DSL.selectOne;

import dev.reeve.base.db.Cascade;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.budget.Budgets;
import dev.reeve.record.journal.Claim;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.Topics;
import dev.reeve.record.outbox.Outbox;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;

/**
 * The database's part in deleting a session and its descendants. They are marked first, which keeps
 * their ids from being used, and their rows go last.
 */
public final class Erasure {
  /** The kind of outbox letter whose payload is the owner of a marked session. */
  public static final String FINISH = "delete session";

  private final Database database;
  private final Bus bus;

  public Erasure(Database database, Bus bus) {
    this.database = database;
    this.bus = bus;
  }

  /**
   * Fences the family's writers off, and withdraws it from its cards. A sweep does the rest if the
   * caller does not.
   */
  public void mark(SessionId id) {
    var _ = markIf(id, _ -> true);
  }

  /** The same, if the session's row meets the condition while no message can join its family. */
  public boolean markIf(SessionId id, Condition condition) {
    return markIf(
        id,
        transaction -> {
          Journal.lock(transaction, id.owner());
          transaction
              .selectOne()
              .from(SESSIONS)
              .where(SESSIONS.ID.eq(id.value()).or(SESSIONS.ROOT.eq(id.value())))
              .forNoKeyUpdate()
              .execute();
          return transaction.fetchExists(SESSIONS, SESSIONS.ID.eq(id.value()), condition);
        });
  }

  private boolean markIf(SessionId id, Predicate<DSLContext> due) {
    List<Claim> claims = new ArrayList<>();
    var _ =
        database.transaction(transaction -> {
          if (!due.test(transaction)) {
            return List.of();
          }
          mark(transaction, id, claims);
          return Outbox.add(transaction, FINISH, List.of(id.owner()));
        });
    claims.forEach(
        claim -> bus.publish(Topics.claimed(claim.owner()), Long.toString(claim.epoch())));
    return !claims.isEmpty();
  }

  private static void mark(DSLContext transaction, SessionId id, List<Claim> claims) {
    claims.add(Journal.claim(transaction, id.owner()));
    transaction
        .update(SESSIONS)
        .set(SESSIONS.DELETING, true)
        .set(SESSIONS.STATUS, Words.of(Session.Status.IDLE))
        .setNull(SESSIONS.UNCLAIMED_SINCE)
        .where(SESSIONS.ID.eq(id.value()))
        .execute();
    var _ = Approvals.leaveAll(transaction, id.owner());
    for (String child :
        transaction.fetchValues(
            select(SESSIONS.ID)
                .from(SESSIONS)
                .where(SESSIONS.PARENT.eq(id.value()))
                .orderBy(SESSIONS.POSITION))) {
      mark(transaction, new SessionId(child), claims);
    }
  }

  /** Has a later sweep look at it again, unless it is gone: the letter would outlive it. */
  public void remind(SessionId id) {
    var _ =
        database.transaction(transaction ->
            Outbox.add(
                transaction,
                FINISH,
                marked(transaction, id).isEmpty() ? List.of() : List.of(id.owner())));
  }

  /** Does quick work on the marked family, unless it is gone, while its ids cannot be reused. */
  public void whileMarked(SessionId id, Consumer<List<SessionId>> work) {
    var _ =
        database.transaction(transaction -> {
          List<SessionId> family = marked(transaction, id);
          work.accept(family);
          return family;
        });
  }

  /** Deletes every row of the marked family but each journal's epoch, which fences old writers. */
  public void erase(SessionId id) {
    var _ =
        database.transaction(transaction -> {
          List<SessionId> family = marked(transaction, id);
          if (!family.isEmpty()) {
            erase(
                transaction,
                family.stream().map(SessionId::value).toList(),
                family.stream().map(SessionId::owner).toList());
            new Cascade(transaction)
                .delete(OUTBOX.getName(), or(family.stream().map(Erasure::isAbout).toList()));
          }
          return family;
        });
  }

  /** The same for an owner that is no session, and so spends under its own name. */
  public static void eraseOwner(DSLContext transaction, String owner) {
    erase(transaction, List.of(owner), List.of(owner));
  }

  private static void erase(DSLContext transaction, List<String> ids, List<String> owners) {
    Set<String> cards =
        new HashSet<>(
            transaction.fetchValues(
                select(WAITERS.APPROVAL_ID).from(WAITERS).where(WAITERS.OWNER.in(owners))));
    events(transaction, owners, Event.ApprovalRequested.class)
        .forEach(asked -> cards.add(asked.approvalId()));
    events(transaction, owners, Event.ApprovalSettled.class)
        .forEach(settled -> cards.add(settled.approvalId()));
    List<String> ownRoles =
        events(transaction, owners, Event.TurnStarted.class).stream()
            .map(Event.TurnStarted::roleDigest)
            .toList();

    var cascade = new Cascade(transaction);
    for (String table : cascade.tablesWith("owner")) {
      if (!table.equals(JOURNALS.getName())) {
        cascade.delete(table, field(name("owner")).in(owners));
      }
    }
    cascade
        .tablesWith("session_id")
        .forEach(table -> cascade.delete(table, field(name("session_id")).in(ids)));
    cascade.delete(SESSIONS.getName(), SESSIONS.ID.in(ids));
    cascade.delete(
        APPROVALS.getName(),
        APPROVALS
            .ID
            .eq(any(cards.toArray(String[]::new)))
            .and(APPROVALS.KIND.ne(Words.of(ApprovalRequest.Kind.REGISTRIES)))
            // Such a card is the only record that a role's or a parent's budget was raised.
            .andNot(Approvals.RAISES_BUDGET)
            .andNotExists(selectOne().from(WAITERS).where(WAITERS.APPROVAL_ID.eq(APPROVALS.ID)))
            .andNotExists(selectOne().from(GRANTS).where(GRANTS.APPROVAL_ID.eq(APPROVALS.ID))));
    cascade.delete(APPROVALS.getName(), Budgets.cardsOf(ids));

    deleteBlobs(transaction, cascade, ownRoles);
  }

  /** Deletes the blobs that only the deleted rows named, but for those to keep. */
  public static void deleteBlobs(DSLContext transaction, Cascade cascade, List<String> keep) {
    Set<String> blobs = new HashSet<>(cascade.releasedBlobs());
    keep.forEach(blobs::remove);
    if (!blobs.isEmpty()) {
      // Only events name a role's text, and a tool's output may be the very same bytes.
      Field<String> role =
          field("substring({0} from '\"roleDigest\":\"(\\w+)')", String.class, EVENTS.DATA);
      transaction
          .fetchValues(
              selectDistinct(role).from(EVENTS).where(Journal.ofType(Event.TurnStarted.class)))
          .forEach(blobs::remove);
      cascade.deleteUnnamedBlobs(blobs);
    }
  }

  /** Quotes within a JSON string are escaped, so nobody's text can pose as these. */
  private static Condition isAbout(SessionId id) {
    return or(
        OUTBOX.PAYLOAD.eq(id.owner()),
        OUTBOX.PAYLOAD.contains(":\"" + id.owner() + "\""),
        OUTBOX.PAYLOAD.contains("\"session\":\"" + id.value() + "\""),
        OUTBOX.PAYLOAD.contains("\"sessionId\":\"" + id.value() + "\""));
  }

  private static <E extends Event> List<E> events(
      DSLContext transaction, List<String> owners, Class<E> type) {
    return transaction
        .select(EVENTS.DATA)
        .from(EVENTS)
        .where(EVENTS.OWNER.in(owners), Journal.ofType(type))
        .fetch(row -> Json.read(row.value1(), type));
  }

  private static List<SessionId> marked(DSLContext transaction, SessionId id) {
    return transaction
        .select(SESSIONS.ID)
        .from(SESSIONS)
        .where(
            SESSIONS.DELETING.isTrue(),
            or(
                SESSIONS.ID.eq(id.value()),
                SESSIONS.PARENT.eq(id.value()),
                SESSIONS.ROOT.eq(id.value())))
        .orderBy(SESSIONS.POSITION)
        .forUpdate()
        .fetch(row -> new SessionId(row.value1()));
  }
}
