package dev.reeve.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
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

  private static final List<String> FOR_AGENTS =
      List.of(
          "--disable-userns",
          "--unshare-uts",
          "--unshare-cgroup-try",
          "--hostname",
          EtcCopy.HOSTNAME);

  private final Host host;
  private final JailRecords records;
  private final Launcher launcher;
  private final EtcCopy etc;
  private final HostView view;

  public Bubblewrap(Host host) {
    Path state = host.runDirectory().resolve("jails");
    this.host = host;
    this.records = new JailRecords(state.resolve("running"));
    this.launcher = new Launcher(host.tools(), records);
    this.etc = new EtcCopy(Path.of("/etc"), state.resolve("etc"));
    this.view = new HostView(host);
  }

  @Override
  public JailedProcess start(JailSpec spec) throws InterruptedException {
    var alone = new Loopback();
    return alone.start(spec, false, alone::close);
  }

  @Override
  public SharedLoopback newLoopback() {
    return new Loopback();
  }

  @Override
  public ResidentJail startResident(JailSpec spec, HostService service)
      throws InterruptedException {
    var own = new Loopback();
    var held = new Holdings();
    held.add(own::close);
    try {
      var doors = new Doors(requireNonNull(own.board(spec, true)).namespace(), service);
      held.add(doors);
      Plan plan = plan(spec);
      BubblewrapProcess process =
          own.start(spec.running(Doors.receiver(launcher.program("socat"))), true, held);
      return new Resident(
          process, doors, spec.command(), plan.git(), later -> plan.is(plan(later)));
    } catch (IOException e) {
      held.close();
      throw new SandboxException("Could not prepare the jail", e);
    } catch (InterruptedException | RuntimeException e) {
      held.close();
      throw e;
    }
  }

  /** What a jail would be built of now. */
  private record Plan(List<?> parts, GitGuard git) {
    boolean is(Plan other) {
      return parts.equals(other.parts);
    }
  }

  private Plan plan(JailSpec spec) throws IOException {
    Layout layout = view.layOut(spec.storage(), etc.get());
    return new Plan(
        List.of(
            layout.table().arguments(), layout.environment(), spec.environment(), spec.hostPorts()),
        layout.git());
  }

  private final class Loopback implements SharedLoopback {
    private @Nullable Switchboard board;
    private boolean closed;

    @Override
    public JailedProcess start(JailSpec spec) throws InterruptedException {
      return start(spec, false, () -> {});
    }

    @Override
    public JailedProcess startInBackground(JailSpec spec) throws InterruptedException {
      return start(spec, true, () -> {});
    }

    /** {@code afterwards} is closed when the jail ends or fails to start. */
    private BubblewrapProcess start(JailSpec spec, boolean background, Closeable afterwards)
        throws InterruptedException {
      var held = new Holdings();
      BubblewrapProcess process = null;
      boolean released = false;
      try {
        held.add(afterwards);
        Layout layout = view.layOut(spec.storage(), etc.get());
        held.add(layout.git()::sweep);
        Map<String, String> environment = new TreeMap<>(layout.environment());
        environment.putAll(spec.environment());
        Switchboard joined = board(spec, background);
        Bridge bridge = joined == null ? null : joined.connect(spec, background);
        if (joined != null && bridge != null) {
          held.add(() -> joined.disconnect(bridge));
          bridge.announceIn(environment);
        }
        process =
            launcher.setUp(
                spec.owner(), arguments(spec, layout, environment, joined), spec.command());
        if (joined != null) {
          joined.namespace().requireAlive();
        }
        layout.table().verify(process.init());
        process.hold(held);
        process.release(spec.timeout());
        released = true;
        return process;
      } catch (IOException e) {
        throw new SandboxException("Could not prepare the jail", e);
      } finally {
        if (!released) {
          if (process != null) {
            process.close();
          }
          held.close();
        }
      }
    }

    /** Null while no jail has needed a proxy or a neighbour. */
    private synchronized @Nullable Switchboard board(JailSpec spec, boolean background)
        throws IOException, InterruptedException {
      if (closed) {
        throw new SandboxException("The turn's network has been ended.");
      }
      if (board == null && (background || !(spec.network() instanceof Network.None))) {
        board = new Switchboard(NetworkNamespace.open(launcher, spec.owner()), host.ownPorts());
      }
      return board;
    }

    @Override
    public synchronized void close() {
      closed = true;
      if (board != null) {
        board.close();
      }
    }
  }

  private List<String> arguments(
      JailSpec spec, Layout layout, Map<String, String> environment, @Nullable Switchboard joined) {
    List<String> arguments = new ArrayList<>();
    if (joined != null) {
      arguments.addAll(joined.namespace().entrance());
    }
    arguments.addAll(launcher.bwrap());
    arguments.addAll(FOR_AGENTS);
    if (joined == null) {
      arguments.add("--unshare-net");
    }
    environment.forEach((name, value) -> arguments.addAll(List.of("--setenv", name, value)));
    arguments.addAll(layout.table().arguments());
    arguments.addAll(List.of("--chdir", spec.storage().workspace().toString()));
    return arguments;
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
              Set.of(),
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
