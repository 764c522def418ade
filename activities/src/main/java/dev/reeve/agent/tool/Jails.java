package dev.reeve.agent.tool;

import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.project.Workplace;
import dev.reeve.sandbox.HostService;
import dev.reeve.sandbox.JailSpec;
import dev.reeve.sandbox.JailedProcess;
import dev.reeve.sandbox.Mount;
import dev.reeve.sandbox.Network;
import dev.reeve.sandbox.ResidentJail;
import dev.reeve.sandbox.Sandbox;
import dev.reeve.sandbox.SandboxException;
import dev.reeve.sandbox.SharedLoopback;
import dev.reeve.sandbox.Transcript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;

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
      Supplier<Set<Integer>> ownPorts) {}

  private static final String CLI = "cli of ";
  private static final Duration UNTIL_CLOSED = Duration.ofDays(36_500);
  private static final Duration OWN_SCRIPT_TIMEOUT = Duration.ofMinutes(2);

  private final Host host;
  private final Config.Jail settings;
  private final Backends backends;
  private final List<Furnisher> furnishers = new CopyOnWriteArrayList<>();

  public Jails(Host host, Config.Jail settings) {
    this.host = host;
    this.settings = settings;
    this.backends = new Backends(host, settings.containers());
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
    return backends.forAgents().newLoopback();
  }

  /** Starts the bash script that runs an agent's command, with the user's toolchains. */
  JailedProcess start(
      ToolContext context, Starter starter, String script, Network network, Duration timeout)
      throws InterruptedException {
    Furnishings jail = furnished(context, true);
    backends.announce(context.workplace().owner());
    String options = jail.strict ? "set -eo pipefail; " : "";
    return start(context.workplace(), starter, options + script, jail, network, timeout);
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
  Transcript runOwn(ToolContext context, Script script) throws InterruptedException {
    Furnishings jail = furnished(context, false);
    backends.announce(context.workplace().owner());
    return run(backends.forAgents(), context.workplace(), script, jail);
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
    return run(backends.forHelpers(), workplace, new Script(script, input, outputLimit), jail);
  }

  /** The same in an agent's kind of jail, which has no writable mount and not these paths. */
  public Transcript examine(
      Workplace workplace, Mount shown, List<Path> hidden, String script, int outputLimit)
      throws InterruptedException {
    var jail = new Furnishings(true);
    jail.mount(shown);
    hidden.forEach(jail::hide);
    settings.writable().forEach(jail::hide);
    return run(backends.forAgents(), workplace, new Script(script, new byte[0], outputLimit), jail);
  }

  /**
   * Starts a program that has nothing of its session's and no network. It can write only in {@code
   * scratch}.
   */
  public JailedProcess startApart(
      ToolContext context, List<String> command, Path scratch, List<Mount> shown)
      throws IOException, InterruptedException {
    List<Mount> mounts = ConfiguredMounts.of(settings, host);
    Path workspace = workspace(context.workplace());
    mounts.removeIf(mount -> mount.writable() || mount.source().startsWith(workspace));
    mounts.addAll(shown);
    var storage =
        new JailSpec.Storage(
            created(scratch.resolve("work")),
            created(scratch.resolve("home")),
            created(scratch.resolve("tmp")),
            mounts,
            List.of(workspace));
    String owner = context.workplace().owner();
    var spec =
        new JailSpec(owner, command, Map.of(), storage, new Network.None(), Set.of(), UNTIL_CLOSED);
    backends.announce(owner);
    return jailing(() -> backends.forAgents().start(spec));
  }

  /** The workspace as the jail knows it, which is by its real path. */
  public Path workspace(Workplace workplace) {
    Path workspace = workplace.workspace();
    boolean scratch = workspace.startsWith(host.reeveHome());
    try {
      Path real = (scratch ? created(workspace) : workspace).toRealPath();
      // An agent at work in a directory above could otherwise turn a project into any other place.
      if (!scratch && !real.equals(workspace)) {
        throw Failure.conflict(
            "workspace_moved",
            "The workspace %s leads through a link to %s. Use that directory as the project."
                .formatted(workspace, real));
      }
      return real;
    } catch (IOException e) {
      throw unavailable("The workspace " + workspace + " is missing or cannot be opened.", e);
    }
  }

  /** Where commands start, which in a container may be a second name of the workspace. */
  Path inJail(Path workspace) {
    return backends.inJail(workspace);
  }

  private Transcript run(Sandbox in, Workplace workplace, Script script, Furnishings jail)
      throws InterruptedException {
    JailedProcess process =
        start(workplace, in::start, script.text, jail, new Network.None(), OWN_SCRIPT_TIMEOUT);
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
    JailSpec spec = spec(workplace.owner(), workplace, command, jail, network, timeout);
    return jailing(() -> starter.start(spec));
  }

  /** A jail like the shell's, with more mounts and without a time limit. */
  JailSpec cliSpec(ToolContext context, List<String> command, List<Mount> mounts, Network network)
      throws InterruptedException {
    Furnishings jail = furnished(context, true);
    mounts.forEach(jail::mount);
    Workplace workplace = context.workplace();
    return spec(CLI + workplace.owner(), workplace, command, jail, network, UNTIL_CLOSED);
  }

  ResidentJail startResident(JailSpec spec, HostService service) throws InterruptedException {
    backends.announce(spec.owner().substring(CLI.length()));
    return jailing(() -> backends.forAgents().startResident(spec, service));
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

  private JailSpec spec(
      String owner,
      Workplace workplace,
      List<String> command,
      Furnishings jail,
      Network network,
      Duration timeout) {
    try {
      return new JailSpec(
          owner,
          command,
          environment(jail),
          storage(workplace, jail),
          network,
          jail.hostPorts,
          timeout);
    } catch (IOException e) {
      throw unavailable("The session's directories could not be created: " + e, e);
    }
  }

  private Map<String, String> environment(Furnishings jail) {
    return jail.runsCommand()
        ? jail.environment(settings.env())
        : Map.of("PATH", host.tools().resolve("bin") + ":/usr/bin:/bin", "LANG", "C");
  }

  private JailSpec.Storage storage(Workplace workplace, Furnishings jail) throws IOException {
    List<Mount> mounts = ConfiguredMounts.of(settings, host);
    // A cover hides only what a mount above it would show.
    mounts.removeIf(mount -> mount.writable() && jail.hidden.contains(mount.source()));
    for (Mount mount : jail.mounts) {
      if (mount.source().equals(workplace.cache())) {
        created(workplace.cache());
      }
      mounts.add(mount);
    }
    mounts.add(Mount.writable(created(workplace.artifacts())));
    if (Files.isDirectory(host.brain())
        && mounts.stream().noneMatch(mount -> mount.target().equals(Brain.IN_JAIL))) {
      mounts.add(new Mount(host.brain(), Brain.IN_JAIL, false));
    }
    return new JailSpec.Storage(
        workspace(workplace),
        created(workplace.home()),
        created(workplace.temp()),
        mounts,
        // The address of the brain's remote may hold a token.
        Stream.concat(Stream.of(host.brain().resolve(".git")), jail.hidden.stream()).toList());
  }

  private static Path created(Path directory) throws IOException {
    return Files.isDirectory(directory) ? directory : Files.createDirectories(directory);
  }

  private static Failure unavailable(String explanation, Exception cause) {
    return cause instanceof SandboxException refusal && refusal.isUnsupported()
        ? new Failure(
            Failure.Kind.UNAVAILABLE, "unsupported", "Unsupported: " + refusal.getMessage(), cause)
        : new Failure(Failure.Kind.UNAVAILABLE, "jail_unavailable", explanation, cause);
  }
}
