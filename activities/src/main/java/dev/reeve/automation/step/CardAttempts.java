package dev.reeve.automation.step;

import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.approval.Waiter;
import dev.reeve.record.journal.Event;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Waits on a card of the ledger. A sign-off shares its card with all who name the same one. */
final class CardAttempts implements Attempts {
  private static final int LONGEST_SUBJECT = 16_000;

  @Override
  public StepStatus begin(HeldRun run, Step step, RunStepsRecord row) {
    JsonNode task = Json.MAPPER.readTree(row.getTask());
    String scenario = run.row().getScenario();
    boolean shared = step.work().kind() == Work.Kind.SIGN_OFF;
    String subject = words(shared ? task.path("subject") : task);
    String scope =
        shared
            ? task.has("scenario") ? words(task.path("scenario")) : scenario
            : scenario + ", " + Steps.describe(row);
    ask(
        run,
        row,
        new ApprovalRequest(
            ApprovalRequest.Kind.SIGN_OFF,
            subject,
            scope,
            List.of(),
            List.of(),
            "The scenario %s waits at %s.".formatted(scenario, Steps.describe(row))));
    return StepStatus.WAITING;
  }

  @Override
  public Optional<Ending> ending(HeldRun run, RunStepsRecord row) {
    return answer(run, row)
        .map(answer -> {
          String word = Words.of(answer.status());
          Ending ending =
              answer.status() == Event.ApprovalSettled.Status.APPROVED
                  ? Ending.succeeded()
                  : Ending.failed(
                      word,
                      "Approval "
                          + answer.approvalId()
                          + " was "
                          + word
                          + (answer.reason() == null ? "." : ": " + answer.reason()));
          return ending.with("by", answer.decidedBy()).with("reason", answer.reason());
        });
  }

  @Override
  public boolean cancel(HeldRun run, RunStepsRecord row) {
    leave(run, row);
    return true;
  }

  static void ask(HeldRun run, RunStepsRecord row, ApprovalRequest request) {
    row.setCard(run.freshName(row));
    if (Isolation.of(run.row()).isPresent()) {
      run.post(Decisions.WAKE, run.owner());
      return;
    }
    var _ = Approvals.join(run.sql(), request, waiter(run, row), null);
  }

  static Optional<Event.ApprovalSettled> answer(HeldRun run, RunStepsRecord row) {
    Optional<Event.ApprovalSettled> answer =
        Isolation.of(run.row()).isPresent()
            ? Optional.of(Isolation.approval(row.getCard()))
            : Approvals.outcome(run.sql(), run.owner(), row.getCard());
    answer.ifPresent(_ -> row.setCard(null));
    return answer;
  }

  static void leave(HeldRun run, RunStepsRecord row) {
    if (row.getCard() != null) {
      var _ = Approvals.leave(run.sql(), waiter(run, row));
      row.setCard(null);
    }
  }

  private static Waiter waiter(HeldRun run, RunStepsRecord row) {
    return new Waiter(run.owner(), row.getCard(), run.row().getProject());
  }

  private static String words(JsonNode value) {
    String words = Template.textOf(value).strip();
    if (words.isEmpty() || words.length() > LONGEST_SUBJECT) {
      throw Failure.invalid(
          "invalid_subject", "A card's subject is 1 to " + LONGEST_SUBJECT + " characters.");
    }
    return words;
  }
}
