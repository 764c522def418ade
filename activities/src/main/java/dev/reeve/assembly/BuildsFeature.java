package dev.reeve.assembly;

import dev.reeve.agent.build.Builds;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.govern.gate.Registries;
import java.util.List;

/** What package managers need in the jail. */
public final class BuildsFeature implements Feature {
  private final Builds builds;

  BuildsFeature(Foundation foundation) {
    builds = builds(foundation.resources());
  }

  /** Needs no server. */
  public static Builds builds(Resources resources) {
    return new Builds(
        resources.jails(),
        resources.site().run().resolve("builds"),
        resources.site().environment(),
        resources.config().sandbox().env());
  }

  @Override
  public List<Furnisher> furnishers() {
    return List.of(builds);
  }

  Registries registries(ToolContext context) {
    return builds.registries(context);
  }
}
