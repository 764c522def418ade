package dev.reeve.assembly;

import dev.reeve.agent.context.Skills;
import dev.reeve.agent.tool.BuiltInTools;
import dev.reeve.agent.tool.Egress;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.turn.ProcessLifetime;
import dev.reeve.agent.turn.TurnHook;
import java.util.List;

/** The shell, its processes and the file tools. */
final class ToolsFeature implements Feature {
  private final BuiltInTools builtIn;

  ToolsFeature(Foundation foundation, Egress egress) {
    builtIn = new BuiltInTools(foundation.resources().jails(), egress);
  }

  @Override
  public List<Tool> tools() {
    return builtIn.all();
  }

  @Override
  public List<Furnisher> furnishers() {
    return List.of(
        (context, jail) -> Skills.hidden(context.role(), context.workplace()).forEach(jail::hide));
  }

  @Override
  public List<TurnHook> hooks() {
    return List.of(new ProcessLifetime(builtIn.processes()));
  }
}
