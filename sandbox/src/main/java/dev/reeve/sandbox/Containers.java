package dev.reeve.sandbox;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The second backend: a container for each jail, by Docker or Podman. What the engine built is
 * checked from the host before the command is released.
 */
public final class Containers extends Backend {
  private static final List<String> ISOLATION =
      List.of(
          "--rm",
          "--interactive",
          "--pull=never",
          "--sig-proxy=false",
          "--stop-signal=SIGKILL",
          "--init=false",
          "--no-healthcheck",
          "--log-driver=none",
          "--read-only",
          "--ipc=private",
          "--cap-drop=ALL",
          "--security-opt=no-new-privileges",
          // With SELinux, the other way to open a mount is to relabel the user's files.
          "--security-opt=label=disable");

  private static final List<String> FOR_RELAYS =
      List.of(
          "--tmpfs=/relays:mode=1777",
          "--workdir=/relays",
          "--sysctl=net.ipv4.ip_unprivileged_port_start=0");

  private static final String TRIAL =
      """
      realpath -m -z / > /dev/null || { echo 'The image needs GNU coreutils.' >&2; exit 1; }
      : > /tmp/trial || { echo "Its user cannot write to Reeve's files. Remove sandbox.user." >&2; exit 1; }
      rm -f /tmp/trial
      """;

  private final ContainerSettings settings;
  private final Path state;
  private final JailRecords records;
  private final HostView view;
  private final Limits limits;
  private @Nullable Engine engine;

  public Containers(Host host, ContainerSettings settings) {
    super(host);
    this.settings = settings;
    this.state = host.runDirectory().resolve("jails");
    this.records =
        new JailRecords(
            state.resolve("containers"), (_, mark) -> Container.reap(engine().client(), mark));
    this.view = new HostView(host);
    this.limits = new Limits(settings, Path.of("/"));
  }

  /** The same for every jail: the engine and the image are resolved once. */
  public Provenance provenance() {
    return engine().provenance();
  }

  @Override
  public void probe() throws InterruptedException {
    Provenance found = provenance();
    try {
      var _ = records.prune();
      Transcript ran = tryOut(TRIAL);
      if (ran.exit().code() != 0) {
        throw new SandboxException(ran.stderr().text().strip());
      }
    } catch (IOException e) {
      throw new SandboxException("Could not clear " + state, e);
    } catch (SandboxException e) {
      throw e.isUnsupported()
          ? e
          : SandboxException.unsupported(
              "%s cannot run %s as a jail, for which an image needs glibc, /bin/bash and GNU coreutils.\n%s"
                  .formatted(found.backend(), found.image(), e.getMessage()));
    }
  }

  @Override
  public void reap(String owner) {
    try {
      records.reap(owner);
    } catch (IOException e) {
      throw new SandboxException("Could not end the containers of " + owner, e);
    }
  }

  @Override
  Layout layOut(JailSpec.Storage storage) throws IOException {
    return view.layOut(
        storage, EtcCopy.ofOwnFiles(state.resolve("accounts"), user()), engine().path(), settings);
  }

  @Override
  Path socat() {
    return Route.real(host.tools()).resolve("bin/socat");
  }

  /** It runs as Reeve's user, who must reach its sockets, and outside the agent's limits. */
  @Override
  NetworkNamespace openNetwork(String owner) throws IOException, InterruptedException {
    Engine found = engine();
    List<String> options = new ArrayList<>(ISOLATION);
    options.addAll(found.options(found.owner()));
    options.addAll(found.alone());
    options.addAll(FOR_RELAYS);
    options.add(found.bind(Mount.readOnly(Route.real(host.tools())), found.owner()));
    return NetworkNamespace.heldBy(
        Container.setUp(found, records, owner, options, NetworkNamespace.relays(socat())));
  }

  @Override
  Supervised setUp(
      JailSpec spec,
      Layout layout,
      Map<String, String> environment,
      @Nullable NetworkNamespace joined)
      throws IOException, InterruptedException {
    Engine found = engine();
    List<String> options = new ArrayList<>(ISOLATION);
    options.addAll(found.options(user()));
    options.addAll(joined == null ? found.alone() : found.joining(joined));
    options.addAll(limits.options());
    environment.forEach((name, value) -> options.add("--env=" + name + "=" + value));
    for (Map.Entry<Path, MountTable.Entry> place : layout.table().places().entrySet()) {
      options.add(
          place.getValue() instanceof MountTable.Bind(Mount mount)
              ? found.bind(mount, user())
              : found.emptyDirectory(place.getKey()));
    }
    options.add(
        "--workdir="
            + Objects.requireNonNullElse(
                settings.workspacePath(), Route.real(spec.storage().workspace())));
    Supervised process = Container.setUp(found, records, spec.owner(), options, spec.command());
    try {
      limits.verify(process.init().pid());
      Optional<Path> open = layout.table().wronglyWritable(process.mounts());
      if (open.isPresent()) {
        throw SandboxException.unsupported("The engine did not make " + open.get() + " read-only.");
      }
      return process;
    } catch (RuntimeException e) {
      process.close();
      throw e;
    }
  }

  private synchronized Engine engine() {
    if (engine == null) {
      engine = Engine.find(settings, host.environment());
    }
    return engine;
  }

  private User user() {
    return Objects.requireNonNullElse(settings.user(), engine().owner());
  }
}
