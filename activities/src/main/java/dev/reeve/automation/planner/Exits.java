package dev.reeve.automation.planner;

import static dev.reeve.migrations.jooq.Tables.PLANS;

import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.govern.gate.Questions;
import dev.reeve.migrations.jooq.tables.records.PlansRecord;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.approval.Waiter;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.workflows.plan.NextStage;
import dev.reeve.workflows.plan.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jooq.DSLContext;
import org.jooq.UpdateSetMoreStep;
import org.jspecify.annotations.Nullable;

/** The ways out of a stage. Each is one fenced transaction over the journal and the plan's row. */
record Exits(Plans.Held held, Draft draft, JournalWriter journal) {
  /** A hop may take minutes, during which the plan no longer waits. */
  void stopWaiting() {
    if (held.row().getStatus().equals(Words.of(Plan.Status.WAITING))) {
      var _ =
          journal.whileHeld(transaction -> {
            move(transaction, Plan.Status.PLANNING, draft.stage(), UnaryOperator.identity());
            return true;
          });
    }
  }

  NextStage advance(Event.PlanAdvanced event) {
    Draft next = draft.after(event);
    boolean sentBack = draft.stage() == Stage.APPROVAL && next.stage() != Stage.RUN;
    return journal.release((transaction, record) -> {
      record.accept(event);
      move(
          transaction,
          next.stage() == Stage.RUN ? Plan.Status.APPROVED : Plan.Status.PLANNING,
          next.stage(),
          row ->
              sentBack
                  ? row.set(PLANS.STEP, next.step())
                      .set(PLANS.ROUND, PLANS.ROUND.plus(1))
                      .set(PLANS.EARLIER_USAGE, usage())
                      .setNull(PLANS.PIPELINE)
                  : row.set(PLANS.STEP, next.step()));
      return NextStage.now(next.stage());
    });
  }

  /** The pipeline is what the card stands for, if it is the plan's own. */
  NextStage ask(
      String call, ApprovalRequest card, @Nullable Duration expiry, @Nullable String pipeline) {
    return journal.release((transaction, record) -> {
      String id =
          Approvals.join(
              transaction,
              card,
              new Waiter(journal.owner(), call, held.goal().project()),
              expiry == null ? null : Instant.now().plus(expiry));
      Verdict why = Verdict.ask(Verdict.Source.APPROVAL, card.reason());
      record.accept(Questions.question(call, card, "go on with the plan", why).on(id));
      move(
          transaction,
          Plan.Status.WAITING,
          draft.stage(),
          row -> row.set(PLANS.APPROVAL_ID, id).set(PLANS.PIPELINE, pipeline));
      return new NextStage(draft.stage(), id, null);
    });
  }

  NextStage rest(String reason, Duration time) {
    return leave(
        Plan.Status.WAITING,
        new NextStage(draft.stage(), null, time),
        row -> row.set(PLANS.REASON, reason));
  }

  NextStage close(Plan.Status status, String reason) {
    return leave(status, NextStage.NONE, row -> row.set(PLANS.REASON, reason));
  }

  NextStage started(String run) {
    return leave(Plan.Status.APPROVED, NextStage.NONE, row -> row.set(PLANS.RUN_ID, run));
  }

  private NextStage leave(
      Plan.Status status, NextStage next, UnaryOperator<UpdateSetMoreStep<PlansRecord>> change) {
    return journal.release((transaction, _) -> {
      move(transaction, status, next.stage(), change);
      return next;
    });
  }

  private void move(
      DSLContext transaction,
      Plan.Status status,
      @Nullable Stage stage,
      UnaryOperator<UpdateSetMoreStep<PlansRecord>> change) {
    change
        .apply(Plans.move(transaction, status, stage).set(PLANS.USAGE, usage()))
        .where(PLANS.ID.eq(held.id()))
        .execute();
  }

  private String usage() {
    return Json.write(held.earlierUsage().plus(journal.history().usage()));
  }
}
