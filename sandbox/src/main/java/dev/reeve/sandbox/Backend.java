package dev.reeve.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** What every backend does alike: the order of a start, loopbacks, proxies and residents. */
abstract class Backend implements Sandbox {
  final Host host;
  private final Semaphore roomForSpares = new Semaphore(Spares.MOST);

  Backend(Host host) {
    this.host = host;
  }

  abstract Layout layOut(JailSpec.Storage storage) throws IOException;

  abstract NetworkNamespace openNetwork(String owner) throws IOException, InterruptedException;

  /**
   * Returns once the jail stands. Its command waits to be released.
   *
   * @param joined null for a loopback of its own
   */
  abstract Supervised setUp(
      JailSpec spec,
      Layout layout,
      Map<String, String> environment,
      @Nullable NetworkNamespace joined)
      throws IOException, InterruptedException;

  /** The same for one of a series, whose jails a backend may build ahead. */
  Supervised setUpNext(
      JailSpec spec,
      Layout layout,
      Map<String, String> environment,
      @Nullable NetworkNamespace joined,
      Spares spares)
      throws IOException, InterruptedException {
    return setUp(spec, layout, environment, joined);
  }

  /** Where a jail finds it. */
  abstract Path socat();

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
      Supervised process = own.start(spec.running(Doors.receiver(socat())), true, held);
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
    Layout layout = layOut(spec.storage());
    return new Plan(
        List.of(
            layout.table().places(), layout.environment(), spec.environment(), spec.hostPorts()),
        layout.git());
  }

  private final class Loopback implements SharedLoopback {
    private final Spares spares = new Spares(roomForSpares);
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
    private Supervised start(JailSpec spec, boolean background, Closeable afterwards)
        throws InterruptedException {
      var held = new Holdings();
      Supervised process = null;
      boolean released = false;
      try {
        held.add(afterwards);
        Layout layout = layOut(spec.storage());
        held.add(layout.git()::sweep);
        Map<String, String> environment = new TreeMap<>(layout.environment());
        environment.putAll(spec.environment());
        Switchboard joined = board(spec, background);
        Bridge bridge = joined == null ? null : joined.connect(spec, background);
        if (joined != null && bridge != null) {
          held.add(() -> joined.disconnect(bridge));
          bridge.announceIn(environment);
        }
        NetworkNamespace namespace = joined == null ? null : joined.namespace();
        process =
            background
                ? setUp(spec, layout, environment, namespace)
                : setUpNext(spec, layout, environment, namespace, spares);
        if (namespace != null) {
          namespace.requireAlive();
        }
        layout.table().verify(process.mounts());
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
        board = new Switchboard(openNetwork(spec.owner()), host.ownPorts());
      }
      return board;
    }

    @Override
    public synchronized void close() {
      closed = true;
      spares.close();
      if (board != null) {
        board.close();
      }
    }
  }

  /** Runs a script in a jail with every feature in use. */
  Transcript tryOut(String script) throws IOException, InterruptedException {
    Path directory = Files.createDirectories(host.runDirectory().resolve("jails/probe"));
    var spec =
        new JailSpec(
            "probe",
            List.of("/bin/bash", "-c", script),
            Map.of(),
            new JailSpec.Storage(directory, directory, directory, List.of(), List.of()),
            new Network.Allowlist(List.of(), (_, _) -> Optional.empty()),
            Set.of(),
            Duration.ofSeconds(30));
    return Transcript.of(start(spec), new byte[0], 1024);
  }
}
