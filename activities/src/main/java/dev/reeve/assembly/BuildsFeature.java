package dev.reeve.assembly;

import dev.reeve.agent.tool.ToolContext;
import dev.reeve.govern.gate.Registries;

/** What package managers need in the jail. */
public final class BuildsFeature implements Feature {
  BuildsFeature(Foundation foundation) {}

  Registries registries(ToolContext context) {
    return Registries.NONE;
  }
}
