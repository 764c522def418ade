package dev.reeve.automation.improve;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request for an improvement.
 *
 * @param role of the children
 * @param skillOnly whether it may change nothing but one skill
 * @param evidence ids of sessions, runs and artifacts
 * @param change a branch or commit to judge, in the place of an improver's proposal
 */
public record Wish(
    @Nullable String goal,
    @Nullable String project,
    @Nullable String role,
    boolean skillOnly,
    @Nullable String scenario,
    @Nullable String benchmark,
    List<String> evidence,
    @Nullable String change) {
  public Wish {
    evidence = Objects.requireNonNullElse(evidence, List.of());
  }

  /** The foundry is the default for a skill, and the built-in benchmark for all else. */
  boolean usesFoundry() {
    return skillOnly && scenario == null && benchmark == null;
  }
}
