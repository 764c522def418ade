package dev.reeve.record.approval;

import static dev.reeve.migrations.jooq.Tables.APPROVALS;
import static dev.reeve.migrations.jooq.Tables.GRANTS;
import static org.jooq.impl.DSL.coalesce;
import static org.jooq.impl.DSL.currentInstant;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ApprovalsRecord;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Record;
import org.jspecify.annotations.Nullable;

/** Approvals that outlast their card. They stand in for a person, and never lift a denial. */
public final class Grants {
  /** Whom a grant is for. With neither, it is for all. */
  private record Holder(@Nullable String owner, @Nullable String project) {}

  private final Database database;

  public Grants(Database database) {
    this.database = database;
  }

  /** The id of a grant of exactly this request. */
  public Optional<String> find(ApprovalRequest request, String owner, @Nullable String project) {
    return find(Grant.Kind.ACTION, request.dedupKey(), owner, project);
  }

  public Optional<String> findHost(String destination, String owner, @Nullable String project) {
    return find(Grant.Kind.HOST, destination, owner, project);
  }

  public List<String> commandPrefixes(String owner, @Nullable String project) {
    return database
        .sql()
        .selectDistinct(GRANTS.COVERS)
        .from(GRANTS)
        .where(standing(Grant.Kind.COMMAND_PREFIX, owner, project))
        .fetch(GRANTS.COVERS);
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
        Grants::grant);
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

  static void add(
      DSLContext transaction,
      ApprovalsRecord card,
      Approval.Decision decision,
      List<Waiter> waiters) {
    if (decision.scope() == Scope.ONCE) {
      return;
    }
    List<String> hosts = Cards.request(card).hosts();
    Grant.Kind kind =
        decision.prefix() != null
            ? Grant.Kind.COMMAND_PREFIX
            : hosts.isEmpty() ? Grant.Kind.ACTION : Grant.Kind.HOST;
    List<String> covered =
        decision.prefix() != null
            ? List.of(decision.prefix())
            : hosts.isEmpty() ? List.of(card.getDedupKey()) : hosts;
    for (Holder holder :
        waiters.stream().map(waiter -> holder(waiter, decision.scope())).distinct().toList()) {
      for (String covers : covered) {
        transaction
            .insertInto(GRANTS)
            .set(GRANTS.ID, Ids.next("gr"))
            .set(GRANTS.KIND, Words.of(kind))
            .set(GRANTS.COVERS, covers)
            .set(GRANTS.OWNER, holder.owner())
            .set(GRANTS.PROJECT, holder.project())
            .set(GRANTS.APPROVAL_ID, card.getId())
            .execute();
      }
    }
  }

  /** A session without a project is its own. */
  private static Holder holder(Waiter waiter, Scope scope) {
    if (scope == Scope.ALWAYS) {
      return new Holder(null, null);
    }
    return scope == Scope.PROJECT && waiter.project() != null
        ? new Holder(null, waiter.project())
        : new Holder(waiter.owner(), null);
  }

  private Optional<String> find(
      Grant.Kind kind, String covers, String owner, @Nullable String project) {
    return database
        .sql()
        .select(GRANTS.ID)
        .from(GRANTS)
        .where(standing(kind, owner, project), GRANTS.COVERS.eq(covers))
        .limit(1)
        .fetchOptional(GRANTS.ID);
  }

  private static Condition standing(Grant.Kind kind, String owner, @Nullable String project) {
    return GRANTS
        .KIND
        .eq(Words.of(kind))
        .and(GRANTS.REVOKED_AT.isNull())
        .and(GRANTS.OWNER.isNull().or(GRANTS.OWNER.eq(owner)))
        .and(
            project == null
                ? GRANTS.PROJECT.isNull()
                : GRANTS.PROJECT.isNull().or(GRANTS.PROJECT.eq(project)));
  }

  private static Grant grant(Record row) {
    Grant.Kind kind = Words.to(Grant.Kind.class, row.get(GRANTS.KIND));
    String subject =
        switch (kind) {
          case ACTION -> Json.read(row.get(APPROVALS.REQUEST), ApprovalRequest.class).subject();
          case HOST -> "Connect to " + row.get(GRANTS.COVERS);
          case COMMAND_PREFIX -> "Run commands that start with: " + row.get(GRANTS.COVERS);
        };
    Scope scope =
        row.get(GRANTS.OWNER) != null
            ? Scope.SESSION
            : row.get(GRANTS.PROJECT) != null ? Scope.PROJECT : Scope.ALWAYS;
    return new Grant(
        row.get(GRANTS.ID),
        kind,
        scope,
        row.get(GRANTS.OWNER),
        row.get(GRANTS.PROJECT),
        subject,
        row.get(GRANTS.APPROVAL_ID),
        row.get(GRANTS.CREATED_AT));
  }
}
