package dev.reeve.assembly;

import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.turn.TurnHook;
import java.util.List;

/** What one feature adds to every turn. */
interface Feature {
  default List<Tool> tools() {
    return List.of();
  }

  default List<Furnisher> furnishers() {
    return List.of();
  }

  default List<TurnHook> hooks() {
    return List.of();
  }
}
