package dev.reeve.agent.tool;

import dev.reeve.govern.gate.Permit;
import dev.reeve.sandbox.HostService;
import dev.reeve.sandbox.Mount;
import dev.reeve.sandbox.Network;
import dev.reeve.sandbox.ResidentJail;
import java.util.List;
import java.util.function.Consumer;

/**
 * The jail of a vendor's CLI. It is furnished as the shell's is, and its connections are judged
 * under the permit of the turn's latest command. Without one it has no network.
 */
public final class CliJail {
  private final Jails jails;
  private final List<Mount> mounts;
  private final Egress.Changing egress;
  private final ResidentJail process;

  public CliJail(
      Jails jails,
      Egress egress,
      ToolContext context,
      List<String> command,
      List<Mount> mounts,
      HostService service)
      throws InterruptedException {
    this.jails = jails;
    this.mounts = mounts;
    this.egress = egress.changing(context.role());
    process =
        jails.startResident(
            jails.cliSpec(context, command, mounts, this.egress.network()), service);
  }

  public ResidentJail process() {
    return process;
  }

  /**
   * Whether a new jail would be the same. A file may have to be masked that was not there before.
   */
  public boolean fits(ToolContext context) throws InterruptedException {
    return Jails.jailing(
        () -> process.fits(jails.cliSpec(context, List.of(), mounts, new Network.None())));
  }

  /** Each connection that is refused from now on is told to {@code refusals}. */
  public void connectUnder(Permit permit, Consumer<String> refusals) {
    egress.use(permit, refusals);
  }

  public void disconnect() {
    egress.end();
  }
}
