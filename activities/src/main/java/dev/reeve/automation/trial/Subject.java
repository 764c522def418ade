package dev.reeve.automation.trial;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a candidate is tried on. */
public sealed interface Subject {
  /**
   * A benchmark of the brain, or the built-in one.
   *
   * @param source the manifest's text, for one that is no file of the brain
   * @param role for a manifest that names none
   */
  record Benchmark(String name, @Nullable String source, @Nullable String role)
      implements Subject {}

  /**
   * An A/B of a scenario, on the inputs of its past runs.
   *
   * @param seen the runs that the candidate's author was shown, whose inputs are left out
   */
  record History(String scenario, List<String> seen) implements Subject {}

  /**
   * The foundry's three fixtures for one skill.
   *
   * @param answer as {@link Foundry#schema} describes it
   * @param role by default the manifest's
   */
  record Fixtures(String skill, JsonNode answer, @Nullable String role) implements Subject {}

  /** The same trials, which the candidate has only to pass no worse than the incumbent. */
  record Canary(Subject on) implements Subject {}
}
