package dev.reeve.govern.gate;

import dev.reeve.govern.policy.Policy;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Waiter;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who asks the gate: their authority and restrictions, and the journal that records the verdicts.
 *
 * @param project whose grants count for them
 */
public record Caller(
    Policy.Subject subject,
    JournalWriter journal,
    @Nullable String project,
    Supplier<Registries> registries) {
  /**
   * How the card of this question was settled.
   *
   * @param question its id, which no other turn of the owner has used
   * @throws Suspension the first time, for the turn to park on
   */
  public Event.ApprovalSettled ask(String question, ApprovalRequest request, String summary) {
    if (journal.history().call(question) instanceof CallState.Answered answered) {
      return answered.answer();
    }
    throw new Suspension(
        Questions.question(
            question, request, summary, Verdict.ask(Verdict.Source.APPROVAL, request.reason())));
  }

  public Waiter waiter(String call) {
    return new Waiter(journal.owner(), call, project);
  }
}
