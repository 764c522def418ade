package dev.reeve.record.journal;

import dev.reeve.record.action.ActionResult;
import java.util.List;

/** How far one tool call has come, by the journal. The digests are of its action's subject. */
public sealed interface CallState {
  /** Starts the id of a question for more budget, which no tool call waits on. */
  String BUDGET = "budget ";

  /** Stands between a call's id and the name of a card that its tool raised. */
  String ASKS = " asks ";

  /** The gate has not seen it. */
  record New() implements CallState {}

  /** A person has been asked. The time is when this process learnt of it. */
  record Asked(Event.ApprovalRequested question, long sinceNanos) implements CallState {}

  /** The wait is over, one way or another. */
  record Answered(Event.ApprovalSettled answer, String digest) implements CallState {
    public boolean isApproved() {
      return answer.status() == Event.ApprovalSettled.Status.APPROVED;
    }
  }

  /**
   * It may be running, or may have run.
   *
   * @param suspended whether its tool parked the turn before it had any effect
   */
  record Started(String digest, boolean suspended) implements CallState {}

  /** It has its result, which for a denied call is the denial. The images are artifacts. */
  record Finished(ActionResult result, List<String> images) implements CallState {}
}
