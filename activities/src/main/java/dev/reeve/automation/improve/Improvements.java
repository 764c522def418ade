package dev.reeve.automation.improve;

import static dev.reeve.migrations.jooq.Tables.IMPROVEMENTS;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.jooq.tables.records.ImprovementsRecord;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.approval.Waiter;
import dev.reeve.record.journal.Event;
import dev.reeve.record.outbox.Outbox;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** The stored improvements. One that has ended never changes again. */
public record Improvements(Database database, Outbox outbox) {
  public Improvement get(String id) {
    return Improvement.of(row(id));
  }

  /** Newest first. */
  public Page<Improvement> list(@Nullable String project, Paging paging) {
    return paging.fetch(
        database
            .sql()
            .selectFrom(IMPROVEMENTS)
            .where(project == null ? DSL.noCondition() : IMPROVEMENTS.PROJECT.eq(project)),
        IMPROVEMENTS.POSITION,
        Improvement::of);
  }

  ImprovementsRecord row(String id) {
    return database
        .sql()
        .fetchOptional(IMPROVEMENTS, IMPROVEMENTS.ID.eq(id))
        .orElseThrow(
            () -> Failure.notFound("improvement_not_found", "There is no improvement " + id + "."));
  }

  void move(ImprovementsRecord row, Improvement.Status status) {
    row.setStatus(Words.of(status));
    save(row);
  }

  void save(ImprovementsRecord row) {
    save(database.sql(), row);
  }

  /** Stops its children and withdraws its card too. */
  void end(
      ImprovementsRecord row, Improvement.Status status, @Nullable String code, String detail) {
    row.setStatus(Words.of(status));
    row.setCode(code);
    row.setDetail(detail.replace("\0", ""));
    row.setEndedAt(Instant.now());
    outbox.send(
        database.transaction(transaction -> {
          save(transaction, row);
          String owner = Improvement.owner(row.getId());
          var _ = Approvals.leaveAll(transaction, owner);
          List<Outbox.Letter> letters = new ArrayList<>(Advisers.stop(transaction, row));
          letters.addAll(Outbox.add(transaction, Decisions.WAKE, List.of(owner)));
          return letters;
        }));
  }

  /** Raises its one card unless it has. Empty until that is settled. */
  Optional<Boolean> isApproved(ImprovementsRecord row, String subject, String reason) {
    String owner = Improvement.owner(row.getId());
    return database.transaction(transaction -> {
      var request =
          new ApprovalRequest(
              ApprovalRequest.Kind.SIGN_OFF,
              subject.replace('\0', '\uFFFD'),
              owner,
              List.of(),
              List.of(),
              reason);
      var waiter = new Waiter(owner, "card", row.getProject());
      row.setApproval(Approvals.join(transaction, request, waiter, null));
      save(transaction, row);
      return Approvals.outcome(transaction, owner, waiter.call())
          .map(answer -> answer.status() == Event.ApprovalSettled.Status.APPROVED);
    });
  }

  private static void save(DSLContext sql, ImprovementsRecord row) {
    sql.update(IMPROVEMENTS)
        .set(row)
        .where(IMPROVEMENTS.ID.eq(row.getId()), IMPROVEMENTS.ENDED_AT.isNull())
        .execute();
  }
}
