package dev.reeve.record.approval;

import static dev.reeve.migrations.jooq.Tables.APPROVALS;
import static dev.reeve.migrations.jooq.Tables.GRANTS;
import static org.jooq.impl.DSL.coalesce;
import static org.jooq.impl.DSL.currentInstant;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ApprovalsRecord;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Approvals that outlast their card. They stand in for a person, and never lift a denial. */
public final class Grants {
  private final Database database;

  public Grants(Database database) {
    this.database = database;
  }

  /** The id of a grant that answers this request for this owner. */
  public Optional<String> find(ApprovalRequest request, String owner) {
    return database
        .sql()
        .select(GRANTS.ID)
        .from(GRANTS)
        .where(
            GRANTS.DEDUP_KEY.eq(request.dedupKey()),
            GRANTS.REVOKED_AT.isNull(),
            GRANTS.OWNER.isNull().or(GRANTS.OWNER.eq(owner)))
        .limit(1)
        .fetchOptional(GRANTS.ID);
  }

  public Page<Grant> list(Paging paging) {
    return paging.fetch(
        database
            .sql()
            .select(GRANTS.fields())
            .select(APPROVALS.REQUEST)
            .from(GRANTS.join(APPROVALS).on(APPROVALS.ID.eq(GRANTS.APPROVAL_ID)))
            .where(GRANTS.REVOKED_AT.isNull()),
        GRANTS.POSITION,
        row ->
            new Grant(
                row.get(GRANTS.ID),
                row.get(GRANTS.OWNER) == null ? Scope.ALWAYS : Scope.SESSION,
                row.get(GRANTS.OWNER),
                Json.read(row.get(APPROVALS.REQUEST), ApprovalRequest.class).subject(),
                row.get(GRANTS.APPROVAL_ID),
                row.get(GRANTS.CREATED_AT)));
  }

  public void revoke(String id) {
    int found =
        database
            .sql()
            .update(GRANTS)
            .set(GRANTS.REVOKED_AT, coalesce(GRANTS.REVOKED_AT, currentInstant()))
            .where(GRANTS.ID.eq(id))
            .execute();
    if (found == 0) {
      throw Failure.notFound("grant_not_found", "There is no grant " + id + ".");
    }
  }

  static void add(DSLContext transaction, ApprovalsRecord card, Scope scope, List<Waiter> waiters) {
    switch (scope) {
      case ONCE -> {}
      case SESSION -> Decisions.owners(waiters).forEach(owner -> add(transaction, card, owner));
      case ALWAYS -> add(transaction, card, null);
    }
  }

  private static void add(DSLContext transaction, ApprovalsRecord card, @Nullable String owner) {
    transaction
        .insertInto(GRANTS)
        .set(GRANTS.ID, Ids.next("gr"))
        .set(GRANTS.DEDUP_KEY, card.getDedupKey())
        .set(GRANTS.OWNER, owner)
        .set(GRANTS.APPROVAL_ID, card.getId())
        .execute();
  }
}
