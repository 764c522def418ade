package dev.reeve.automation.trial;

import dev.reeve.record.journal.Usage;
import java.util.List;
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

  /** Digests of what the two trials of a pair must share. */
  public record Conditions(String fixture, String environment, String budget) {
    static final Conditions UNKNOWN = new Conditions("", "", "");
  }

  /** A runtime that was called, and what its replies said of who served it. */
  public record Route(
      String runtime,
      @Nullable String model,
      @Nullable String provider,
      @Nullable String quantisation) {}

  /** One of which nothing is known but why. */
  static Trial dead(@Nullable String runId, String why) {
    return new Trial(
        runId, Outcome.DEAD, false, false, Conditions.UNKNOWN, List.of(), Usage.NONE, 0, why);
  }

  boolean passed() {
    return outcome == Outcome.PASSED;
  }
}
