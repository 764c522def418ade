package dev.reeve.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The default backend: Linux namespaces, set up by bubblewrap. */
public final class Bubblewrap implements Sandbox {
  /**
   * The machine that the jails run on.
   *
   * @param reeveHome never visible, but for the parts that a spec mounts
   * @param runDirectory shared by the processes that may reap each other's jails
   * @param tools the prefix whose {@code bin} holds bwrap and socat
   * @param environment the user's, from which only toolchains are taken
   * @param ownPorts never reachable on any address of this machine
   */
  public record Host(
      Path reeveHome,
      Path runDirectory,
      Path tools,
      Map<String, String> environment,
      Supplier<Set<Integer>> ownPorts) {}

  private static final List<String> ISOLATION =
      List.of(
          "--unshare-user",
          "--disable-userns",
          "--unshare-pid",
          "--unshare-ipc",
          "--unshare-net",
          "--unshare-uts",
          "--unshare-cgroup-try",
          "--hostname",
          EtcCopy.HOSTNAME,
          "--new-session",
          "--cap-drop",
          "ALL",
          "--die-with-parent",
          // bwrap's own init outlives bwrap. With ours, an exit means that the whole tree is gone.
          "--as-pid-1",
          "--clearenv");

  /** Pid 1. It reports, waits to be released, and collects orphans while the command runs. */
  private static final String PROLOGUE = "echo; read -r released || exit; \"$@\"; exit $?";

  private final Host host;
  private final JailRecords records;
  private final EtcCopy etc;
  private final HostView view;

  public Bubblewrap(Host host) {
    Path state = host.runDirectory().resolve("jails");
    this.host = host;
    this.records = new JailRecords(state.resolve("running"));
    this.etc = new EtcCopy(Path.of("/etc"), state.resolve("etc"));
    this.view = new HostView(host);
  }

  @Override
  public JailedProcess start(JailSpec spec) throws InterruptedException {
    Bridge bridge = null;
    BubblewrapProcess process = null;
    boolean released = false;
    try {
      Layout layout = view.layOut(spec.storage(), etc.get());
      bridge = Bridge.open(spec.network(), host.ownPorts());
      String mark = "jail-" + UUID.randomUUID();
      process = BubblewrapProcess.spawn(arguments(spec, layout, bridge, mark));
      Path record = records.add(spec.owner(), process.pid(), mark);
      process.hold(() -> Files.deleteIfExists(record));
      process.hold(layout.git()::sweep);
      if (bridge != null) {
        process.hold(bridge);
      }
      process.release(spec.timeout());
      released = true;
      return process;
    } catch (IOException e) {
      throw new SandboxException("Could not prepare the jail", e);
    } finally {
      if (process != null && !released) {
        process.close();
      }
      if (bridge != null) {
        bridge.unlink();
        if (!released) {
          bridge.close();
        }
      }
    }
  }

  private List<String> arguments(JailSpec spec, Layout layout, @Nullable Bridge bridge, String mark)
      throws IOException {
    List<String> arguments = new ArrayList<>();
    arguments.add(program("bwrap").toString());
    arguments.addAll(ISOLATION);
    Map<String, String> environment = new TreeMap<>(layout.environment());
    if (bridge != null) {
      layout.table().bind(bridge.mount());
      environment.putAll(bridge.environment());
    }
    environment.putAll(spec.environment());
    environment.forEach((name, value) -> arguments.addAll(List.of("--setenv", name, value)));
    arguments.addAll(layout.table().arguments());
    arguments.addAll(List.of("--chdir", spec.storage().workspace().toString(), "/bin/sh", "-c"));
    if (bridge == null) {
      arguments.addAll(List.of(PROLOGUE, mark));
    } else {
      arguments.addAll(List.of(Bridge.SCRIPT + PROLOGUE, mark, program("socat").toString()));
    }
    arguments.addAll(spec.command());
    return arguments;
  }

  private Path program(String name) {
    Path program = host.tools().resolve("bin").resolve(name);
    if (!Files.isExecutable(program)) {
      throw new SandboxException(
          "%s is missing. Delete %s and run reeve again, which reinstalls its tools."
              .formatted(program, host.tools()));
    }
    return program;
  }

  @Override
  public void probe() throws InterruptedException {
    try {
      if (!records.prune()) {
        etc.dropOutdated();
      }
      Path directory = Files.createDirectories(host.runDirectory().resolve("jails/probe"));
      var spec =
          new JailSpec(
              "probe",
              List.of("/bin/bash", "-c", "echo > /dev/null"),
              Map.of(),
              new JailSpec.Storage(directory, directory, directory, List.of(), List.of()),
              new Network.Allowlist(List.of(), (_, _) -> Optional.empty()),
              Duration.ofSeconds(30));
      Transcript ran = Transcript.of(start(spec), new byte[0], 1024);
      if (ran.exit().code() != 0) {
        throw new SandboxException("bash does not run in it. Install bash. " + ran.stderr().text());
      }
    } catch (IOException e) {
      throw new SandboxException("Cannot write to " + host.runDirectory(), e);
    } catch (SandboxException e) {
      throw new SandboxException(
          Diagnosis.of(e.getMessage(), host.tools().resolve("bin/bwrap"), Path.of("/")));
    }
  }

  @Override
  public void reap(String owner) {
    try {
      records.reap(owner);
    } catch (IOException e) {
      throw new SandboxException("Could not end the jails of " + owner, e);
    }
  }
}
