package dev.reeve.assembly;

import dev.reeve.agent.harness.Harness;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.govern.policy.Restriction;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What one feature adds to every turn. */
interface Feature {
  default List<Tool> tools() {
    return List.of();
  }

  default List<Furnisher> furnishers() {
    return List.of();
  }

  /** For each kind of fence that it puts on sessions, the restriction that a value means. */
  default Map<String, Function<String, Restriction>> fences() {
    return Map.of();
  }

  /** The harness that turns use, if it takes some of them over. */
  default Harness around(Harness harness, Toolboxes toolboxes, ToolCalls toolCalls) {
    return harness;
  }

  default List<TurnHook> hooks() {
    return List.of();
  }
}
