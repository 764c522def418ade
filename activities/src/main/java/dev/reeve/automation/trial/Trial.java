package dev.reeve.automation.trial;

import dev.reeve.record.journal.Usage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one run of a task went.
 *
 * @param runId null if it could not begin
 * @param routes all that served its model calls
 * @param detail the end of the check's output, or the run's error. For people only
 */
public record Trial(
    @Nullable String runId,
    Outcome outcome,
    boolean brokeInvariant,
    boolean loadedSkill,
    Conditions conditions,
    List<Route> routes,
    Usage usage,
    long millis,
    @Nullable String detail) {

  /** The last two say nothing of the revision. */
  public enum Outcome {
    PASSED,
    FAILED,
    OVER_BUDGET,
    PROVIDER_UNAVAILABLE,
    /** Stopped, deleted, or cut short by a fault of Reeve's or of the jail. */
    DEAD
  }

  /**
   * Digests of what the two trials of a pair must share.
   *
   * @param images of the containers that it started
   * @param budgets the limits of a turn, for each role that had one
   */
  public record Conditions(
      String fixture, String environment, List<String> images, Map<String, String> budgets) {
    static final Conditions UNKNOWN = new Conditions("", "", List.of(), Map.of());
  }

  /**
   * A runtime that was called, and what its replies said of who served it.
   *
   * @param role of the step that called it, itself or through a child
   */
  public record Route(
      String role,
      String runtime,
      @Nullable String model,
      @Nullable String provider,
      @Nullable String quantisation) {}

  /** One of which nothing is known but why. */
  static Trial dead(@Nullable String runId, String why) {
    return new Trial(
        runId, Outcome.DEAD, false, false, Conditions.UNKNOWN, List.of(), Usage.NONE, 0, why);
  }

  /** Less those of the roles that the other trial failed before reaching. */
  List<Route> routesToCompareWith(Trial other) {
    return routes.stream()
        .filter(route ->
            other.passed() || other.routes.stream().anyMatch(it -> it.role.equals(route.role)))
        .toList();
  }

  /** Whether it says nothing of its revision. */
  boolean isVoid() {
    return outcome == Outcome.PROVIDER_UNAVAILABLE || outcome == Outcome.DEAD;
  }

  boolean passed() {
    return outcome == Outcome.PASSED;
  }
}
