package dev.reeve.automation.scenario;

import static java.util.Objects.requireNonNull;

import dev.reeve.automation.step.Expression;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a flow's states follow each other. */
public record Flow(String start, int maxVisits, Map<String, Exits> exits) {
  /** A way out of a state, if its condition holds. */
  public record Transition(On on, @Nullable Expression condition, String to) {}

  /** Which ending of a state a transition is for. */
  public enum On {
    SUCCESS,
    TIMEOUT,
    FAILURE
  }

  /**
   * What follows a state.
   *
   * @param end how the run ends once the state has succeeded, if it is a last one
   */
  public record Exits(List<Transition> transitions, Run.@Nullable Status end) {}

  Exits exitsOf(String state) {
    return requireNonNull(exits.get(state));
  }
}
