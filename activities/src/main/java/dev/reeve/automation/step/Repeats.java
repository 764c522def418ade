package dev.reeve.automation.step;

import static dev.reeve.migrations.jooq.Tables.RUN_STEPS;
import static java.util.Objects.requireNonNullElse;

import dev.reeve.base.db.Words;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.journal.Event;
import dev.reeve.record.session.SessionId;
import java.util.List;
import org.jooq.DSLContext;

/** Keeps a step from being done again while its last attempt may or may not have taken effect. */
final class Repeats {
  /** Whether the next attempt may begin. */
  enum Clearance {
    CLEAR,
    NOT_YET,
    REFUSED
  }

  private Repeats() {}

  static Clearance clear(HeldRun run, Step step, RunStepsRecord row) {
    if (row.getCard() != null) {
      return CardAttempts.answer(run, row)
          .map(answer ->
              answer.status() == Event.ApprovalSettled.Status.APPROVED
                  ? Clearance.CLEAR
                  : Clearance.REFUSED)
          .orElse(Clearance.NOT_YET);
    }
    if (row.getSession() != null
        && TurnAttempts.isWorking(run.sql(), new SessionId(row.getSession()))) {
      return Clearance.NOT_YET;
    }
    // A sub-run that is taken up again asks for its own steps.
    if (step.idempotent()
        || (row.getChildRun() != null && row.getAttempt() > 0)
        || !isInDoubt(run.sql(), row)) {
      return Clearance.CLEAR;
    }
    String last = requireNonNullElse(row.getSession(), row.getChildRun());
    CardAttempts.ask(
        run,
        row,
        new ApprovalRequest(
            ApprovalRequest.Kind.REPEAT,
            "Repeat a step whose outcome is unknown: %s (%s).\n%s"
                .formatted(Steps.describe(row), last, step.work().target())
                .strip(),
            run.row().getScenario(),
            List.of(),
            List.of(),
            "Its last attempt was cut off, and may already have taken effect."));
    return Clearance.NOT_YET;
  }

  private static boolean isInDoubt(DSLContext sql, RunStepsRecord row) {
    if (row.getSession() != null) {
      var session = new SessionId(row.getSession());
      return TurnAttempts.isWorking(sql, session) || TurnAttempts.leftDoubt(sql, session);
    }
    return row.getChildRun() != null
        && sql
            .fetch(
                RUN_STEPS,
                RUN_STEPS.RUN_ID.eq(row.getChildRun()),
                RUN_STEPS.STATUS.ne(Words.of(StepStatus.SUCCEEDED)))
            .stream()
            .anyMatch(inner -> isInDoubt(sql, inner));
  }
}
