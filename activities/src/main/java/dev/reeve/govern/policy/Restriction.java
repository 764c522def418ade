package dev.reeve.govern.policy;

import dev.reeve.record.action.Action;
import java.util.Optional;

/** A limit on one caller that no rule, model or approval lifts. */
@FunctionalInterface
public interface Restriction {
  /** Why the action is refused, if it is. */
  Optional<String> refusal(Action action);
}
