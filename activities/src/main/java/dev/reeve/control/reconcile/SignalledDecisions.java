package dev.reeve.control.reconcile;

import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.approval.Answer;
import dev.reeve.record.approval.Approval;
import dev.reeve.record.approval.ApprovalCodes;
import dev.reeve.record.approval.Cards;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.session.SessionId;
import dev.reeve.workflows.session.SignalledDecision;
import java.util.Optional;

/** Answers cards by signal. Anyone may deny, but only a one-time code approves. */
public final class SignalledDecisions {
  private static final String DENIER = "temporal";

  private final ApprovalCodes codes;
  private final Cards cards;
  private final Decisions decisions;

  public SignalledDecisions(ApprovalCodes codes, Cards cards, Decisions decisions) {
    this.codes = codes;
    this.cards = cards;
    this.decisions = decisions;
  }

  /** Returns the card's new status, or the code of the refusal. Both go into the history. */
  String apply(SessionId session, SignalledDecision signal, String use) {
    // The code now stands in a history, so it is spent before anything else can go wrong.
    Optional<ApprovalCodes.Redeemed> code =
        Optional.ofNullable(signal.code()).flatMap(shown -> codes.redeem(shown, use));
    String id = signal.approvalId();
    boolean approve = "approve".equals(signal.decision());
    if (id == null || id.contains("\0") || !(approve || "deny".equals(signal.decision()))) {
      return "invalid_request";
    }
    try {
      Approval card = cards.get(id);
      if (card.waiters().stream().noneMatch(waiter -> waiter.owner().equals(session.owner()))) {
        return "approval_not_found";
      }
      Optional<Answer> answer =
          approve
              ? code.filter(valid -> valid.approvalId().equals(id))
                  .map(ApprovalCodes.Redeemed::answer)
              : Optional.of(
                  new Answer(Answer.Choice.DENY, null, null, null, card.version(), DENIER));
      return answer
          .map(given -> Words.of(decisions.decide(id, given).status()))
          .orElse("invalid_code");
    } catch (Failure refused) {
      return refused.code();
    }
  }
}
