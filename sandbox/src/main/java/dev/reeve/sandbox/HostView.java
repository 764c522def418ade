package dev.reeve.sandbox;

import static dev.reeve.sandbox.Route.real;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides what of this machine a jail sees. */
final class HostView {
  private final Sandbox.Host host;
  private final Path userHome;
  private final List<Path> searchPath;
  private final Map<List<Path>, Toolchains> toolchainsByPath = new ConcurrentHashMap<>();

  HostView(Sandbox.Host host) {
    this.host = host;
    this.userHome =
        Path.of(host.environment().getOrDefault("HOME", System.getProperty("user.home")))
            .toAbsolutePath();
    this.searchPath =
        Stream.of((host.environment().getOrDefault("PATH", "") + ":/usr/bin:/bin").split(":"))
            .map(entry -> entry.startsWith("~/") ? userHome + entry.substring(1) : entry)
            .filter(entry -> entry.startsWith("/"))
            .map(entry -> Path.of(entry).normalize())
            .filter(entry -> !entry.equals(host.tools().resolve("bin")))
            .distinct()
            .toList();
  }

  /** What an agent's jail has on any backend, with the links that its paths lead through. */
  private record Core(
      Path workspace, MountTable table, Map<Path, Path> links, GitGuard git, List<Mount> guards) {}

  /** A jail made of this machine's system and toolchains. */
  Layout layOut(JailSpec.Storage storage, EtcCopy.Etc etc) throws IOException {
    Toolchains toolchains = toolchains(Route.real(storage.workspace()), storage.hidden());
    Core core =
        core(
            storage,
            etc.directory(),
            toolchains.credentials(),
            table -> {
              table.bind(new Mount(etc.directory(), MountTable.ETC, false));
              etc.mounted().forEach(table::show);
            });
    MountTable table = core.table();
    // A toolchain found at start-up may since have been removed, or swapped for a link.
    toolchains.paths().stream().filter(Route::isDirect).forEach(table::show);
    core.links().putAll(toolchains.links());
    core.links().put(EtcCopy.HOME_LINK, storage.home());
    core.links().forEach(table::link);
    String path = searchPath.stream().map(Path::toString).collect(Collectors.joining(":"));
    Map<String, String> environment = new TreeMap<>(toolchains.variables());
    environment.putAll(environment(storage, path, host.tools()));
    return new Layout(table, environment, core.git());
  }

  /**
   * A jail made of an image, and Reeve's tools.
   *
   * @param etc holds the files that replace the image's
   * @param path the image's {@code PATH}
   */
  Layout layOut(JailSpec.Storage storage, Path etc, String path, ContainerSettings settings)
      throws IOException {
    Core core =
        core(
            storage,
            etc,
            List.of(),
            table ->
                Stream.of("passwd", "group", "hosts")
                    .forEach(name ->
                        table.bind(
                            new Mount(etc.resolve(name), MountTable.ETC.resolve(name), false))));
    MountTable table = core.table();
    Path workspace = core.workspace();
    Path tools = real(host.tools());
    table.show(tools);
    if (!settings.workspaceWritable()) {
      table.freeze(workspace);
      core.guards().forEach(guard -> table.freeze(guard.target()));
    }
    // Policy knows the workspace by two names at most.
    Predicate<Path> inWorkspace = place -> place.startsWith(workspace);
    table.repeat(real(storage.home()), EtcCopy.HOME_LINK, inWorkspace);
    for (Mount mount : wanted(storage)) {
      Path real = real(mount.source());
      if (mount.source().equals(mount.target())
          && !real.equals(mount.target())
          && !real.equals(workspace)) {
        table.repeat(real, mount.target(), inWorkspace);
      }
    }
    Path declared = settings.workspacePath();
    if (declared != null && !declared.equals(workspace)) {
      if (table.overlaps(declared)) {
        throw SandboxException.unsupported(
            "The workspace cannot be mounted at " + declared + ", which overlaps another mount.");
      }
      table.repeat(workspace, declared, _ -> false);
    }
    return new Layout(table, environment(storage, path, tools), core.git());
  }

  /** {@code system} mounts what the spec's own mounts may replace. */
  private Core core(
      JailSpec.Storage storage, Path etc, Collection<Path> credentials, Consumer<MountTable> system)
      throws IOException {
    Map<Path, Path> links = new LinkedHashMap<>();
    List<Mount> mounts = resolve(storage, links);
    List<Path> writable = mounts.stream().filter(Mount::writable).map(Mount::source).toList();
    Path workspace = storage.workspace().toRealPath();
    List<Path> guarded = List.of(real(host.reeveHome()), real(host.runDirectory()), real(userHome));
    refuseExposure(writable, links.keySet(), guarded);
    refuseForeign(workspace);

    Set<Path> hidden = new LinkedHashSet<>(guarded);
    hidden.addAll(credentials);
    List<Path> masked = masked(storage.hidden(), workspace, writable);
    hidden.addAll(masked);
    var table = new MountTable(hidden, etc, storage.temp().toRealPath());
    system.accept(table);
    mounts.forEach(table::bind);
    var git = new GitGuard(workspace, writable, guarded.getFirst());
    List<Mount> guards = git.protect();
    guards.forEach(table::bind);
    masked.stream()
        .filter(path -> path.startsWith(workspace) && !path.equals(workspace))
        .forEach(path -> table.holdInPlace(path, workspace));
    return new Core(workspace, table, links, git, guards);
  }

  private static List<Mount> wanted(JailSpec.Storage storage) {
    List<Mount> wanted = new ArrayList<>(storage.mounts());
    Stream.of(storage.home(), storage.temp(), storage.workspace())
        .forEach(path -> wanted.add(Mount.writable(path)));
    return wanted;
  }

  /** A mount at its own path goes to its real one, and the links that lead there are noted. */
  private static List<Mount> resolve(JailSpec.Storage storage, Map<Path, Path> links)
      throws IOException {
    List<Mount> resolved = new ArrayList<>();
    for (Mount mount : wanted(storage)) {
      if (!Files.exists(mount.source())) {
        throw new SandboxException(mount.source() + " does not exist.");
      }
      Route route = Route.to(mount.source());
      boolean inPlace = mount.source().equals(mount.target());
      links.putAll(route.links());
      resolved.add(
          new Mount(
              route.real(),
              inPlace ? route.real() : place(mount.target(), storage),
              mount.writable()));
    }
    return resolved;
  }

  /** bwrap cannot follow a link to a mount point, so those that no agent made are resolved. */
  private static Path place(Path target, JailSpec.Storage storage) {
    if (target.startsWith(storage.home())) {
      return real(storage.home()).resolve(storage.home().relativize(target));
    }
    return target.startsWith("/etc") ? real(target) : target;
  }

  /** The real paths of those that exist. An agent's link hides at most a file of its workspace. */
  private static List<Path> masked(List<Path> hidden, Path workspace, List<Path> writable) {
    List<Path> masked = new ArrayList<>();
    for (Path path : hidden) {
      try {
        Route route = Route.to(path);
        boolean redirected =
            route.links().keySet().stream()
                .anyMatch(link -> writable.stream().anyMatch(link::startsWith));
        if (!redirected
            || (route.real().startsWith(workspace) && Files.isRegularFile(route.real()))) {
          masked.add(route.real());
        }
      } catch (IOException _) {
        // It is gone, or leads nowhere.
      }
    }
    return masked;
  }

  /** Root in a jail has no capabilities, and no other user exists there. */
  private static void refuseForeign(Path workspace) throws IOException {
    if (!Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)
        || Files.getAttribute(workspace, "unix:uid").equals(0)) {
      return;
    }
    Set<PosixFilePermission> mode = Files.getPosixFilePermissions(workspace);
    boolean rootsGroup = Files.getAttribute(workspace, "unix:gid").equals(0);
    if (!mode.contains(
        rootsGroup ? PosixFilePermission.GROUP_WRITE : PosixFilePermission.OTHERS_WRITE)) {
      throw new SandboxException(
          ("Reeve runs as root, whose jail cannot write to %1$s because the user %2$s owns it."
                  + " Run Reeve as %2$s, or work in a clone that root owns.")
              .formatted(workspace, Files.getOwner(workspace).getName()));
    }
  }

  private void refuseExposure(List<Path> writable, Set<Path> links, List<Path> guarded) {
    Path tools = real(host.tools());
    for (Path directory : writable) {
      if (directory.startsWith(tools)) {
        throw new SandboxException(directory + " cannot be writable: it is part of Reeve's tools.");
      }
      Stream.concat(guarded.stream(), Stream.of(tools))
          .filter(path -> path.startsWith(directory))
          .findFirst()
          .ifPresent(path -> {
            throw new SandboxException(
                "%s cannot be writable, since it holds %s. Choose a narrower directory."
                    .formatted(directory, path));
          });
      for (Path link : links) {
        if (link.startsWith(directory)) {
          throw new SandboxException(
              link + " is a link that an agent could redirect. Mount its target instead.");
        }
      }
    }
  }

  /**
   * What lies in the workspace is the agent's to change, so its links must bring in nothing. Nor is
   * a hidden directory shown for being on the PATH.
   */
  private Toolchains toolchains(Path workspace, List<Path> hidden) {
    return toolchainsByPath.computeIfAbsent(
        searchPath.stream()
            .filter(entry ->
                !entry.startsWith(workspace) && hidden.stream().noneMatch(entry::startsWith))
            .toList(),
        trusted -> new Toolchains(host, userHome, trusted));
  }

  private static Map<String, String> environment(
      JailSpec.Storage storage, String path, Path tools) {
    Map<String, String> environment = new TreeMap<>();
    environment.put("PATH", path + ":" + tools.resolve("bin"));
    environment.put("HOME", storage.home().toString());
    environment.put("TMPDIR", "/tmp");
    environment.put("USER", EtcCopy.USER);
    // git commits with this address when the repository names none.
    environment.put("EMAIL", EtcCopy.USER + "@reeve.invalid");
    environment.put("LANG", "C.UTF-8");
    environment.put("TERM", "dumb");
    return environment;
  }
}
