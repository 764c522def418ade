package dev.reeve.sandbox;

import static dev.reeve.sandbox.Route.real;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides what of this machine a jail sees. */
final class HostView {
  private final Bubblewrap.Host host;
  private final Path userHome;
  private final List<Path> searchPath;
  private final Map<List<Path>, Toolchains> toolchainsByPath = new ConcurrentHashMap<>();

  HostView(Bubblewrap.Host host) {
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

  Layout layOut(JailSpec.Storage storage, EtcCopy.Etc etc) throws IOException {
    Map<Path, Path> links = new LinkedHashMap<>();
    List<Mount> mounts = resolve(storage, links);
    List<Path> writable = mounts.stream().filter(Mount::writable).map(Mount::source).toList();
    Path workspace = storage.workspace().toRealPath();
    List<Path> guarded = List.of(real(host.reeveHome()), real(host.runDirectory()), real(userHome));
    refuseExposure(writable, links.keySet(), guarded);
    refuseForeign(workspace);

    Toolchains toolchains = toolchains(workspace);
    Set<Path> hidden = new LinkedHashSet<>(guarded);
    hidden.addAll(toolchains.credentials());
    List<Path> masked = masked(storage.hidden(), workspace, writable);
    hidden.addAll(masked);
    var table = new MountTable(hidden, etc.directory(), storage.temp().toRealPath());
    etc.mounted().forEach(table::show);
    mounts.forEach(table::bind);
    var git = new GitGuard(workspace, writable, guarded.getFirst());
    git.protect().forEach(table::bind);
    masked.stream()
        .filter(path -> path.startsWith(workspace) && !path.equals(workspace))
        .forEach(path -> table.holdInPlace(path, workspace));
    // A toolchain found at start-up may since have been removed, or swapped for a link.
    toolchains.paths().stream().filter(Route::isDirect).forEach(table::show);
    links.putAll(toolchains.links());
    links.put(EtcCopy.HOME_LINK, storage.home());
    links.forEach(table::link);
    return new Layout(table, environment(storage, toolchains), git);
  }

  /** A mount at its own path goes to its real one, and the links that lead there are noted. */
  private static List<Mount> resolve(JailSpec.Storage storage, Map<Path, Path> links)
      throws IOException {
    List<Mount> wanted = new ArrayList<>(storage.mounts());
    Stream.of(storage.home(), storage.temp(), storage.workspace())
        .forEach(path -> wanted.add(Mount.writable(path)));
    List<Mount> resolved = new ArrayList<>();
    for (Mount mount : wanted) {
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
          .ifPresent(
              path -> {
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

  /** What lies in the workspace is the agent's to change, so its links must bring in nothing. */
  private Toolchains toolchains(Path workspace) {
    return toolchainsByPath.computeIfAbsent(
        searchPath.stream().filter(entry -> !entry.startsWith(workspace)).toList(),
        trusted -> new Toolchains(host, userHome, trusted));
  }

  private Map<String, String> environment(JailSpec.Storage storage, Toolchains toolchains) {
    Map<String, String> environment = new TreeMap<>(toolchains.variables());
    environment.put(
        "PATH",
        Stream.concat(searchPath.stream(), Stream.of(host.tools().resolve("bin")))
            .map(Path::toString)
            .collect(Collectors.joining(":")));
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
