package dev.reeve.record.approval;

import static dev.reeve.migrations.jooq.Tables.APPROVALS;
import static dev.reeve.migrations.jooq.Tables.WAITERS;
import static org.jooq.impl.DSL.array;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.noCondition;
import static org.jooq.impl.DSL.select;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ApprovalsRecord;
import java.util.List;
import java.util.stream.IntStream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.SelectConditionStep;
import org.jspecify.annotations.Nullable;

/**
 * Reads the approval ledger. A card and its waiters come from one snapshot, so they match its
 * version.
 */
public final class Cards {
  private static final Field<String[]> OWNERS = ofWaiters(WAITERS.OWNER);
  private static final Field<String[]> CALLS = ofWaiters(WAITERS.CALL);
  private static final Field<String[]> PROJECTS = ofWaiters(WAITERS.PROJECT);

  private final Database database;

  public Cards(Database database) {
    this.database = database;
  }

  public Approval get(String id) {
    return where(APPROVALS.ID.eq(id)).fetchOptional(Cards::card).orElseThrow(() -> notFound(id));
  }

  public Page<Approval> list(Approval.@Nullable Status status, Paging paging) {
    return paging.fetch(
        where(status == null ? noCondition() : APPROVALS.STATUS.eq(Words.of(status))),
        APPROVALS.POSITION,
        Cards::card);
  }

  public int countPending() {
    return database.sql().fetchCount(APPROVALS, Approvals.PENDING);
  }

  /** Whether a person has ever approved or denied this offer of registries. */
  public boolean wasAnswered(ApprovalRequest registries) {
    return database
        .sql()
        .fetchExists(
            APPROVALS,
            APPROVALS.KIND.eq(inline(Words.of(registries.kind()))),
            APPROVALS.DEDUP_KEY.eq(registries.dedupKey()),
            APPROVALS.DECISION.isNotNull());
  }

  static ApprovalRequest request(ApprovalsRecord row) {
    return Json.read(row.getRequest(), ApprovalRequest.class);
  }

  static Failure notFound(String id) {
    return Failure.notFound("approval_not_found", "There is no approval " + id + ".");
  }

  static Approval card(ApprovalsRecord row, List<Waiter> waiters) {
    ApprovalRequest request = request(row);
    return new Approval(
        row.getId(),
        request.kind(),
        row.getVersion(),
        Words.to(Approval.Status.class, row.getStatus()),
        request.subject(),
        request.kind() == ApprovalRequest.Kind.SIGN_OFF ? request.scenario() : null,
        request.choices(),
        request.reason(),
        request.capabilities(),
        waiters,
        row.getCreatedAt(),
        row.getExpiresAt(),
        decision(row),
        row.getUndelivered());
  }

  static Approval.@Nullable Decision decision(ApprovalsRecord row) {
    return row.getDecision() == null ? null : Json.read(row.getDecision(), Approval.Decision.class);
  }

  private SelectConditionStep<Record> where(Condition condition) {
    return database
        .sql()
        .select(APPROVALS.fields())
        .select(OWNERS, CALLS, PROJECTS)
        .from(APPROVALS)
        .where(condition);
  }

  private static Approval card(Record row) {
    String[] owners = row.get(OWNERS);
    String[] calls = row.get(CALLS);
    String[] projects = row.get(PROJECTS);
    return card(
        row.into(APPROVALS),
        IntStream.range(0, owners.length)
            .mapToObj(i -> new Waiter(owners[i], calls[i], projects[i]))
            .toList());
  }

  private static Field<String[]> ofWaiters(Field<String> column) {
    return array(
            select(column)
                .from(WAITERS)
                .where(WAITERS.APPROVAL_ID.eq(APPROVALS.ID))
                .orderBy(WAITERS.JOINED_VERSION))
        .as("waiter_" + column.getName());
  }
}
