package dev.reeve.agent.memory;

import dev.reeve.agent.context.Knowledge;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.Furnishings;
import dev.reeve.agent.tool.ToolContext;

/** Keeps what other sessions have written to the brain out of a fenced session's jails. */
public final class FencedFiles implements Furnisher {
  @Override
  public void furnish(ToolContext context, Furnishings jail) {
    if (!Knowledge.isOpenTo(context.confines())) {
      jail.hide(context.role().brain().resolve(Knowledge.DIRECTORY));
      jail.hide(context.role().brain().resolve("memory"));
    }
  }
}
