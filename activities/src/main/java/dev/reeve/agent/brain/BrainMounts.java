package dev.reeve.agent.brain;

import dev.reeve.agent.context.Knowledge;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.Furnishings;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.config.BrainSettings;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.brain.Rung;
import dev.reeve.resource.revision.TurnBrains;
import dev.reeve.sandbox.Mount;
import java.util.stream.Stream;

/** Puts the turn's brain at {@code /app/brain}, writable only where writes are meant to go. */
public final class BrainMounts implements Furnisher {
  private final Brain running;

  public BrainMounts(Brain running) {
    this.running = running;
  }

  @Override
  public void furnish(ToolContext context, Furnishings jail) {
    Role role = context.role();
    if (!role.brain().equals(running.directory())) {
      jail.mount(new Mount(role.brain(), Brain.IN_JAIL, role.rung() != Rung.LIVE));
      if (role.rung() != Rung.LIVE) {
        for (String folder : TurnBrains.ANCHORED) {
          jail.mount(new Mount(role.brain().resolve(folder), Brain.IN_JAIL.resolve(folder), true));
        }
      }
    }
    if (!Knowledge.isOpenTo(context.confines())) {
      // Other sessions may have written the usual two before the surface was changed.
      Stream.concat(
              running.surface().entries().stream(), BrainSettings.DEFAULT.pushSurface().stream())
          .forEach(entry -> jail.hide(role.brain().resolve(entry)));
      return;
    }
    for (String entry : running.surface().entries()) {
      if (role.rung() == Rung.LIVE && running.isWritable(role, entry)) {
        jail.mount(
            new Mount(running.surface().directory(entry), Brain.IN_JAIL.resolve(entry), true));
      }
    }
  }
}
