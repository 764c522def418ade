package dev.reeve.sandbox;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The default backend: Linux namespaces, set up by bubblewrap. */
public final class Bubblewrap extends Backend {
  private static final List<String> FOR_AGENTS =
      List.of(
          "--disable-userns",
          "--unshare-uts",
          "--unshare-cgroup-try",
          "--hostname",
          EtcCopy.HOSTNAME);

  private final JailRecords records;
  private final Launcher launcher;
  private final EtcCopy etc;
  private final HostView view;

  public Bubblewrap(Host host) {
    super(host);
    Path state = host.runDirectory().resolve("jails");
    this.records =
        new JailRecords(state.resolve("running"), (bwrap, _) -> bwrap.ifPresent(ProcessTree::kill));
    this.launcher = new Launcher(host.tools(), records);
    this.etc = new EtcCopy(Path.of("/etc"), state.resolve("etc"));
    this.view = new HostView(host);
  }

  @Override
  Layout layOut(JailSpec.Storage storage) throws IOException {
    return view.layOut(storage, etc.get());
  }

  @Override
  Path socat() {
    return launcher.program("socat");
  }

  @Override
  NetworkNamespace openNetwork(String owner) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(launcher.bwrap());
    arguments.addAll(List.of("--unshare-net", "--cap-add", "CAP_NET_BIND_SERVICE"));
    arguments.addAll(List.of("--dev-bind", "/dev/null", "/dev/null"));
    Path tools = Route.real(host.tools());
    Stream.of("/usr", "/bin", "/lib", "/lib64", "/nix/store", tools.toString())
        .forEach(path -> arguments.addAll(List.of("--ro-bind-try", path, path)));
    arguments.addAll(List.of("--chdir", "/"));
    return NetworkNamespace.heldBy(
        launcher.setUp(owner, arguments, NetworkNamespace.relays(Route.real(socat()))));
  }

  @Override
  Supervised setUp(
      JailSpec spec,
      Layout layout,
      Map<String, String> environment,
      @Nullable NetworkNamespace joined)
      throws IOException, InterruptedException {
    return launcher.setUp(spec.owner(), options(spec, layout, environment, joined), spec.command());
  }

  @Override
  Supervised setUpNext(
      JailSpec spec,
      Layout layout,
      Map<String, String> environment,
      @Nullable NetworkNamespace joined,
      Spares spares)
      throws IOException, InterruptedException {
    List<String> options = options(spec, layout, environment, joined);
    Optional<Supervised> spare =
        spares.take(
            spec,
            options,
            layout.table(),
            () -> launcher.spawn(spec.owner(), options, spec.command()));
    return spare.isPresent() ? spare.get() : launcher.setUp(spec.owner(), options, spec.command());
  }

  private List<String> options(
      JailSpec spec,
      Layout layout,
      Map<String, String> environment,
      @Nullable NetworkNamespace joined) {
    List<String> arguments = new ArrayList<>();
    if (joined != null) {
      arguments.add(Launcher.utility("nsenter").toString());
      arguments.addAll(
          List.of(
              "--target",
              Long.toString(joined.pid()),
              "--user",
              "--net",
              "--preserve-credentials"));
    }
    arguments.addAll(launcher.bwrap());
    arguments.addAll(FOR_AGENTS);
    if (joined == null) {
      arguments.add("--unshare-net");
    }
    environment.forEach((name, value) -> arguments.addAll(List.of("--setenv", name, value)));
    arguments.addAll(mounting(layout.table()));
    arguments.addAll(List.of("--chdir", spec.storage().workspace().toString()));
    return arguments;
  }

  private static List<String> mounting(MountTable table) {
    NavigableMap<Path, MountTable.Entry> places = table.places();
    // As root, a writable /proc would hand over the host's kernel settings.
    List<String> arguments = new ArrayList<>(List.of("--proc", "/proc", "--dev", "/dev"));
    List<Path> sealed = new ArrayList<>(List.of(Path.of("/"), Path.of("/proc")));
    places.forEach((target, entry) -> {
      switch (entry) {
        case MountTable.Link link -> arguments.addAll(List.of("--symlink", link.text().toString()));
        case MountTable.EmptyDirectory _ -> {
          arguments.add("--tmpfs");
          sealed.add(target);
        }
        case MountTable.Bind(Mount mount) -> {
          boolean needsMountPoints =
              mount.source().equals(table.etc())
                  && places.tailMap(target, false).keySet().stream()
                      .anyMatch(next -> next.startsWith(target));
          arguments.add(mount.writable() || needsMountPoints ? "--bind" : "--ro-bind");
          arguments.add(mount.source().toString());
          if (needsMountPoints) {
            sealed.add(target);
          }
        }
      }
      arguments.add(target.toString());
    });
    sealed.forEach(path -> arguments.addAll(List.of("--remount-ro", path.toString())));
    return arguments;
  }

  @Override
  public void probe() throws InterruptedException {
    try {
      if (!records.prune()) {
        etc.dropOutdated();
      }
      Transcript ran = tryOut("echo > /dev/null");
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
