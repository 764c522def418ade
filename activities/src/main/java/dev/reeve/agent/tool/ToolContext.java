package dev.reeve.agent.tool;

import dev.reeve.record.session.Confines;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.project.Workplace;

/**
 * Where a turn's tools work, and under which role. One instance lasts until the turn ends or parks.
 */
public record ToolContext(Workplace workplace, Role role, Confines confines) {
  public ToolContext(Workplace workplace, Role role) {
    this(workplace, role, Confines.NONE);
  }
}
