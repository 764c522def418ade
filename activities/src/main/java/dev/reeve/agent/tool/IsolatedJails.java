package dev.reeve.agent.tool;

import dev.reeve.resource.project.Workplace;
import dev.reeve.sandbox.JailSpec;
import dev.reeve.sandbox.JailedProcess;
import dev.reeve.sandbox.Mount;
import dev.reeve.sandbox.Transcript;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Jails that no feature furnishes, for what must leave no mark on a session or this machine. */
public final class IsolatedJails {
  private final Jails jails;
  private final JailSpecs specs;
  private final List<Path> writable;

  IsolatedJails(Jails jails, JailSpecs specs, List<Path> writable) {
    this.jails = jails;
    this.specs = specs;
    this.writable = writable;
  }

  /**
   * Runs a bash script with the user's toolchains in an agent's kind of jail, which has no network,
   * none of the configured writable mounts, and not these paths.
   */
  public Transcript examine(
      Workplace workplace, Mount shown, List<Path> hidden, String script, int outputLimit)
      throws InterruptedException {
    var jail = new Furnishings(true);
    jail.mount(shown);
    hidden.forEach(jail::hide);
    writable.forEach(jail::hide);
    return jails.runForAgent(workplace, new Jails.Script(script, new byte[0], outputLimit), jail);
  }

  /**
   * Starts a program that has nothing of its session's and no network. It can write only in {@code
   * scratch}.
   */
  public JailedProcess start(
      Workplace workplace, List<String> command, Path scratch, List<Mount> shown)
      throws IOException, InterruptedException {
    JailSpec spec = specs.apart(workplace, command, scratch, shown);
    return Jails.jailing(() -> jails.backends().forAgent(workplace.owner()).start(spec));
  }
}
