package dev.reeve.automation.planner;

import static dev.reeve.migrations.jooq.Tables.PLANS;
import static org.jooq.impl.DSL.currentInstant;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.PlansRecord;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.journal.Claim;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.record.session.Erasure;
import dev.reeve.workflows.plan.Stage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jooq.UpdateSetMoreStep;
import org.jspecify.annotations.Nullable;

/** The stored plans. */
public final class Plans {
  /**
   * What a plan was asked for.
   *
   * @param role whose runtime plans, and whose budget pays for that
   * @param projectFiles the names at the top of the project
   */
  public record Goal(
      String text,
      @Nullable String project,
      boolean worktree,
      String role,
      @Nullable String runtime,
      @Nullable List<String> projectFiles) {
    Goal seeing(@Nullable List<String> files) {
      return new Goal(text, project, worktree, role, runtime, files);
    }
  }

  /** An open plan, with the right to write its journal. */
  record Held(PlansRecord row, Claim claim) {
    String id() {
      return row.getId();
    }

    Goal goal() {
      return goalOf(row);
    }

    Usage earlierUsage() {
      return Json.read(row.getEarlierUsage(), Usage.class);
    }
  }

  private final Database database;
  private final Outbox outbox;
  private final Drafts drafts;

  public Plans(Database database, Outbox outbox, Drafts drafts) {
    this.database = database;
    this.outbox = outbox;
    this.drafts = drafts;
  }

  /** Its journal's owner, and its workflow's id. */
  static String owner(String id) {
    return "plan/" + id;
  }

  public Plan get(String id) {
    PlansRecord row = row(database.sql(), id);
    Draft draft = drafts.at(id, row.getStep());
    Blueprint blueprint = draft.blueprint();
    return plan(
        row,
        new Plan.Details(
            draft.done(),
            blueprint,
            Cost.of(blueprint.tasks()),
            Picture.of(id, goalOf(row), blueprint),
            row.getPipeline()));
  }

  public Page<Plan> list(Paging paging) {
    return paging.fetch(
        database.sql().selectFrom(PLANS).where(), PLANS.POSITION, row -> plan(row, null));
  }

  /** Withdraws its card, and fences off a hop that runs. Stopping a closed plan changes nothing. */
  public Plan stop(String id) {
    var _ = row(database.sql(), id);
    close(id, "A person stopped it.", false);
    Plan plan = get(id);
    if (plan.status() == Plan.Status.APPROVED) {
      throw Failure.conflict("plan_approved", id + " is approved already. Stop its run instead.");
    }
    return plan;
  }

  /** Deletes a closed plan, with its journal and cards. Its run stays. */
  public void delete(String id) {
    var _ =
        database.transaction(transaction -> {
          Journal.lock(transaction, owner(id));
          if (row(transaction, id).getStage() != null) {
            throw Failure.conflict("plan_open", id + " is not closed. Stop it first.");
          }
          Erasure.eraseOwner(transaction, owner(id));
          return transaction.deleteFrom(PLANS).where(PLANS.ID.eq(id)).execute();
        });
    drafts.forget(id);
  }

  /** For a plan that has no workflow any more. */
  void abandon(String id) {
    close(id, "Its workflow was ended in Temporal.", true);
  }

  /** Returns the plan's id, which is an earlier one's if that had the same key. */
  String add(Goal goal, @Nullable String key) {
    return database
        .sql()
        .insertInto(PLANS)
        .set(PLANS.ID, Ids.next("plan"))
        .set(PLANS.IDEMPOTENCY_KEY, key)
        .set(PLANS.GOAL, Json.write(goal))
        .set(PLANS.STATUS, Words.of(Plan.Status.PLANNING))
        .set(PLANS.STAGE, Words.of(Stage.CLARIFY))
        .set(PLANS.EARLIER_USAGE, Json.write(Usage.NONE))
        .set(PLANS.USAGE, Json.write(Usage.NONE))
        .onConflict(PLANS.IDEMPOTENCY_KEY)
        .doUpdate()
        .set(PLANS.IDEMPOTENCY_KEY, key)
        .returning()
        .fetchOptional()
        .filter(row -> goalOf(row).seeing(null).equals(goal.seeing(null)))
        .map(PlansRecord::getId)
        .orElseThrow(
            () -> Failure.conflict("idempotency_conflict", "That key was used for another plan."));
  }

  /** Empty if the plan is closed, or unknown. */
  Optional<Held> claim(String id) {
    return database.transaction(transaction -> {
      if (!transaction.fetchExists(PLANS, PLANS.ID.eq(id))) {
        return Optional.empty();
      }
      Claim claim = Journal.claim(transaction, owner(id));
      return Optional.of(row(transaction, id))
          .filter(row -> row.getStage() != null)
          .map(row -> new Held(row, claim));
    });
  }

  List<String> openAndQuietSince(Instant time) {
    return database
        .sql()
        .select(PLANS.ID)
        .from(PLANS)
        .where(PLANS.STAGE.isNotNull(), PLANS.UPDATED_AT.le(time))
        .fetch(PLANS.ID);
  }

  /** Starts the change of a row. Every move clears what the plan waited on. */
  static UpdateSetMoreStep<PlansRecord> move(
      DSLContext transaction, Plan.Status status, @Nullable Stage stage) {
    return transaction
        .update(PLANS)
        .set(PLANS.STATUS, Words.of(status))
        .set(PLANS.STAGE, stage == null ? null : Words.of(stage))
        .setNull(PLANS.APPROVAL_ID)
        .setNull(PLANS.REASON)
        .set(PLANS.UPDATED_AT, currentInstant());
  }

  private void close(String id, String reason, boolean evenIfApproved) {
    outbox.send(
        database.transaction(transaction -> {
          Journal.lock(transaction, owner(id));
          PlansRecord row = row(transaction, id);
          if (row.getStage() == null
              || (!evenIfApproved && row.getStage().equals(Words.of(Stage.RUN)))) {
            return List.of();
          }
          var _ = Journal.claim(transaction, owner(id));
          move(transaction, Plan.Status.STOPPED, null)
              .set(PLANS.REASON, reason)
              .where(PLANS.ID.eq(id))
              .execute();
          var _ = Approvals.leaveAll(transaction, owner(id));
          return Outbox.add(transaction, Decisions.WAKE, List.of(owner(id)));
        }));
  }

  private static PlansRecord row(DSLContext sql, String id) {
    return sql.fetchOptional(PLANS, PLANS.ID.eq(id))
        .orElseThrow(() -> Failure.notFound("plan_not_found", "There is no plan " + id + "."));
  }

  private static Goal goalOf(PlansRecord row) {
    return Json.read(row.getGoal(), Goal.class);
  }

  private static Plan plan(PlansRecord row, Plan.@Nullable Details details) {
    Goal goal = goalOf(row);
    return new Plan(
        row.getId(),
        goal.text(),
        goal.project(),
        goal.role(),
        Words.to(Plan.Status.class, row.getStatus()),
        row.getStage() == null ? null : Words.to(Stage.class, row.getStage()),
        row.getRound(),
        row.getApprovalId(),
        row.getReason(),
        row.getRunId(),
        Json.read(row.getUsage(), Usage.class),
        row.getCreatedAt(),
        details);
  }
}
