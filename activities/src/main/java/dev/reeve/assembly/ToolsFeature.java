package dev.reeve.assembly;

import dev.reeve.agent.context.Skills;
import dev.reeve.agent.tool.BuiltInTools;
import dev.reeve.agent.tool.Egress;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.Jails;
import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.turn.ContainerRecords;
import dev.reeve.agent.turn.ProcessLifetime;
import dev.reeve.agent.turn.TurnHook;
import java.util.ArrayList;
import java.util.List;

/** The shell, its processes and the file tools. */
final class ToolsFeature implements Feature {
  private final BuiltInTools builtIn;
  private final List<TurnHook> hooks = new ArrayList<>();

  ToolsFeature(Foundation foundation, Egress egress) {
    Jails jails = foundation.resources().jails();
    builtIn = new BuiltInTools(jails, egress);
    hooks.add(new ProcessLifetime(builtIn.processes()));
    if (jails.backends().usesContainers()) {
      var records = new ContainerRecords();
      jails.backends().reportTo(records);
      hooks.add(records);
    }
  }

  @Override
  public List<Tool> tools() {
    return builtIn.all();
  }

  Tool named(String name) {
    return tools().stream()
        .filter(tool -> tool.spec().name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public List<Furnisher> furnishers() {
    return List.of(
        (context, jail) -> Skills.hidden(context.role(), context.workplace()).forEach(jail::hide));
  }

  @Override
  public List<TurnHook> hooks() {
    return hooks;
  }
}
