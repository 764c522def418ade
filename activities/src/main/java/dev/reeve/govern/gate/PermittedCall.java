package dev.reeve.govern.gate;

import dev.reeve.record.action.Action;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Event;
import java.util.Optional;

/**
 * The journaled call that a permit is for, through which a tool can park its turn.
 *
 * @param id the same on every attempt, and unique among the caller's calls
 */
public record PermittedCall(Caller caller, String id, Action action) {
  /**
   * How this call's card of that name was settled. The first time, it throws instead: the turn
   * parks on the card, and the tool then runs again from its start. So nothing with an effect may
   * come before it. No standing grant answers such a card.
   *
   * @param name tells the cards of one call apart
   * @throws Suspension which the tool must let through
   */
  public Event.ApprovalSettled ask(String name, ApprovalRequest request) {
    return caller.ask(id + CallState.ASKS + name, request, action.summary());
  }

  /** How that card was settled, if it was. It raises none. */
  public Optional<Event.ApprovalSettled> answer(String name) {
    return caller.journal().history().call(id + CallState.ASKS + name)
            instanceof CallState.Answered answered
        ? Optional.of(answered.answer())
        : Optional.empty();
  }

  /**
   * Parks the turn on no card. An idempotent action runs again at the next wake, which the tool
   * must have arranged.
   */
  public Suspension rest(String reason) {
    return new Suspension(Ruling.Parked.until(id, reason));
  }
}
