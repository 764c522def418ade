package dev.reeve.agent.tool;

import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.project.Workplace;
import dev.reeve.sandbox.ControlPlane;
import dev.reeve.sandbox.HostService;
import dev.reeve.sandbox.JailSpec;
import dev.reeve.sandbox.JailedProcess;
import dev.reeve.sandbox.Mount;
import dev.reeve.sandbox.Network;
import dev.reeve.sandbox.ResidentJail;
import dev.reeve.sandbox.SandboxException;
import dev.reeve.sandbox.SharedLoopback;
import dev.reeve.sandbox.Transcript;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs processes for a session, each in a jail made of the session's directories. */
public final class Jails {
  /**
   * The machine that the jails run on.
   *
   * @param runDirectory shared by the processes that may reap each other's jails
   * @param tools the prefix whose {@code bin} holds bwrap, socat, rg and git
   * @param environment the user's own, from which only toolchains are taken
   * @param ownPorts what no jail may reach on this machine
   */
  public record Host(
      Path reeveHome,
      Path runDirectory,
      Path brain,
      Path tools,
      Map<String, String> environment,
      ControlPlane ownPorts) {}

  private static final String CLI = "cli of ";
  private static final Duration OWN_SCRIPT_TIMEOUT = Duration.ofMinutes(2);

  private final Host host;
  private final Config.Jail settings;
  private final Backends backends;
  private final JailSpecs specs;
  private final List<Furnisher> furnishers = new CopyOnWriteArrayList<>();

  public Jails(Host host, Config.Jail settings) {
    this.host = host;
    this.settings = settings;
    this.backends = new Backends(host, settings.containers());
    this.specs = new JailSpecs(host, settings);
  }

  public IsolatedJails isolated() {
    return new IsolatedJails(this, specs, settings.writable());
  }

  public Backends backends() {
    return backends;
  }

  /**
   * The boot gate.
   *
   * @return what builds the jails
   * @throws Failure naming the fix, if this machine cannot jail
   */
  public String probe() {
    try {
      var _ = ConfiguredMounts.of(settings, host);
      return backends.probe();
    } catch (SandboxException e) {
      throw unavailable(e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unavailable("The check of the jail was interrupted.", e);
    }
  }

  /** Kills every jail of this owner on this machine, whichever process started it. */
  public void reap(String owner) {
    reapNamed(owner);
    reapCli(owner);
  }

  /** The same for the jail of the owner's CLI alone. */
  public void reapCli(String owner) {
    reapNamed(CLI + owner);
  }

  private void reapNamed(String owner) {
    try {
      backends.reap(owner);
    } catch (SandboxException e) {
      throw unavailable(e.getMessage(), e);
    }
  }

  public Host host() {
    return host;
  }

  public void furnishWith(Furnisher furnisher) {
    furnishers.add(furnisher);
  }

  public Duration processTimeout() {
    return settings.processTimeout();
  }

  /** A bash script, and the bytes on its standard input. Whatever varies belongs in those. */
  static final class Script {
    private final String text;
    private final byte[] input;
    private final int outputLimit;

    Script(String text, byte[] input, int outputLimit) {
      this.text = text;
      this.input = input;
      this.outputLimit = outputLimit;
    }
  }

  /** One of the ways to start a jail. */
  interface Starter {
    JailedProcess start(JailSpec spec) throws InterruptedException;
  }

  SharedLoopback newLoopback() {
    return backends.newLoopback();
  }

  /** Starts the bash script that runs an agent's command, with the user's toolchains. */
  JailedProcess start(
      ToolContext context, Starter starter, String script, Network network, Duration timeout)
      throws InterruptedException {
    Furnishings jail = furnished(context, true);
    backends.announce(context.workplace().owner());
    return start(context.workplace(), starter, jail.prologue + script, jail, network, timeout);
  }

  /** Gives a process all its input, and runs it to its end. */
  static Transcript finish(JailedProcess process, byte[] input, int outputLimit)
      throws InterruptedException {
    return jailing(() -> Transcript.of(process, input, outputLimit));
  }

  private Furnishings furnished(ToolContext context, boolean runsCommand)
      throws InterruptedException {
    var jail = new Furnishings(runsCommand);
    for (Furnisher furnisher : furnishers) {
      furnisher.furnish(context, jail);
    }
    return jail;
  }

  /** Whether the jail shows this path, which has no link in it, as empty. */
  boolean masks(ToolContext context, Path path) throws InterruptedException {
    return furnished(context, false).masks(path);
  }

  /** Runs a script of Reeve's own, on a PATH where no agent can have put a program. */
  Transcript runOwn(ToolContext context, Starter starter, Script script)
      throws InterruptedException {
    Furnishings jail = furnished(context, false);
    backends.announce(context.workplace().owner());
    return run(starter, context.workplace(), script, jail);
  }

  Transcript runForAgent(Workplace workplace, Script script, Furnishings jail)
      throws InterruptedException {
    return run(backends.forAgent(workplace.owner())::start, workplace, script, jail);
  }

  /**
   * Runs a bash script of Reeve's own with the user's toolchains, without network or furnishings.
   * What it finds there, and so what it prints, may be an agent's work.
   */
  public Transcript inspect(Workplace workplace, String script, byte[] input, int outputLimit)
      throws InterruptedException {
    return inspect(workplace, List.of(), script, input, outputLimit);
  }

  /** The same, with these mounts. */
  public Transcript inspect(
      Workplace workplace, List<Mount> mounts, String script, byte[] input, int outputLimit)
      throws InterruptedException {
    var jail = new Furnishings(true);
    mounts.forEach(jail::mount);
    return run(
        backends.forHelpers()::start, workplace, new Script(script, input, outputLimit), jail);
  }

  /** The workspace as the jail knows it, which is by its real path. */
  public Path workspace(Workplace workplace) {
    return specs.workspace(workplace);
  }

  /** Where commands start, which in a container may be a second name of the workspace. */
  Path inJail(Path workspace) {
    return backends.inJail(workspace);
  }

  private Transcript run(Starter starter, Workplace workplace, Script script, Furnishings jail)
      throws InterruptedException {
    JailedProcess process =
        start(workplace, starter, script.text, jail, new Network.None(), OWN_SCRIPT_TIMEOUT);
    return finish(process, script.input, script.outputLimit);
  }

  private JailedProcess start(
      Workplace workplace,
      Starter starter,
      String script,
      Furnishings jail,
      Network network,
      Duration timeout)
      throws InterruptedException {
    List<String> command = List.of("/bin/bash", "--norc", "-c", script, "bash");
    JailSpec spec = specs.of(workplace.owner(), workplace, command, jail, network, timeout);
    return jailing(() -> starter.start(spec));
  }

  /** A jail like the shell's, with more mounts and without a time limit. */
  JailSpec cliSpec(ToolContext context, List<String> command, List<Mount> mounts, Network network)
      throws InterruptedException {
    Furnishings jail = furnished(context, true);
    mounts.forEach(jail::mount);
    Workplace workplace = context.workplace();
    return specs.of(
        CLI + workplace.owner(), workplace, command, jail, network, JailSpecs.UNTIL_CLOSED);
  }

  ResidentJail startResident(JailSpec spec, HostService service) throws InterruptedException {
    String owner = spec.owner().substring(CLI.length());
    return jailing(() -> backends.forAgent(owner).startResident(spec, service));
  }

  /** Something that the sandbox does. */
  interface Jailing<T> {
    T get() throws InterruptedException;
  }

  static <T> T jailing(Jailing<T> work) throws InterruptedException {
    try {
      return work.get();
    } catch (SandboxException e) {
      throw unavailable("The jail failed: " + e.getMessage(), e);
    }
  }

  static Failure unavailable(String explanation, Exception cause) {
    return cause instanceof SandboxException refusal && refusal.isUnsupported()
        ? new Failure(
            Failure.Kind.UNAVAILABLE, "unsupported", "Unsupported: " + refusal.getMessage(), cause)
        : new Failure(Failure.Kind.UNAVAILABLE, "jail_unavailable", explanation, cause);
  }
}
