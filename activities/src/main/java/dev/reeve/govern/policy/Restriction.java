package dev.reeve.govern.policy;

import dev.reeve.record.action.Action;
import dev.reeve.record.budget.Limits;
import java.util.Optional;

/** A limit on one caller that no rule, model or approval lifts. */
@FunctionalInterface
public interface Restriction {
  /** Why the action is refused, if it is. */
  Optional<String> refusal(Action action);

  /** Without this, what would raise a card is denied, or fails the turn. */
  default boolean mayAsk() {
    return true;
  }

  /** The most that a turn may spend, whatever its role's budget. */
  default Limits turnLimits() {
    return Limits.NONE;
  }
}
