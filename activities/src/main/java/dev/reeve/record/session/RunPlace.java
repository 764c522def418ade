package dev.reeve.record.session;

import dev.reeve.base.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * What a session has from the scenario run that it works for.
 *
 * @param workspace the run whose workspace it shares with the other steps
 * @param revision of the brain, for each of its turns
 * @param skillsOf the project whose skills it has, though it works in a scratch workspace
 */
public record RunPlace(String run, String workspace, String revision, @Nullable String skillsOf) {
  public RunPlace(String run, String workspace, String revision) {
    this(run, workspace, revision, null);
  }

  /** Starts the name of a run's journal and workflow. */
  public static final String OWNER_PREFIX = "run/";

  /** Whatever is no run of a scenario is named by its owner. */
  public boolean isOfScenario() {
    return !run.contains("/");
  }

  /** The workflow to wake. */
  String owner() {
    return isOfScenario() ? OWNER_PREFIX + run : run;
  }

  static @Nullable RunPlace read(@Nullable String stored) {
    return stored == null ? null : Json.read(stored, RunPlace.class);
  }
}
