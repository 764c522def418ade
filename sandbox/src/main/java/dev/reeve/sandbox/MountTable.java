package dev.reeve.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The file system of one jail, whichever backend builds it. */
final class MountTable {
  private static final Path TMP = Path.of("/tmp");
  static final Path ETC = Path.of("/etc");

  sealed interface Entry {}

  record Bind(Mount mount) implements Entry {}

  record Link(Path text) implements Entry {}

  record EmptyDirectory() implements Entry {}

  private final NavigableMap<Path, Entry> entries = new TreeMap<>();
  private final Set<Path> repeated = new HashSet<>();

  /** Read-only in this jail, though others may write there. */
  private final Set<Path> frozen = new HashSet<>();

  private final Collection<Path> hidden;
  private final Path etc;

  /**
   * @param hidden real paths of the host that are covered wherever a mount above them shows them
   * @param etc the stand-in for {@code /etc}, which has an empty file
   */
  MountTable(Collection<Path> hidden, Path etc, Path temp) {
    this.hidden = hidden;
    this.etc = etc;
    bind(new Mount(temp, TMP, true));
  }

  /** Replaces whatever was to be at the same target. */
  void bind(Mount mount) {
    entries.put(mount.target(), new Bind(mount));
  }

  /** Mounts a real path read-only, unless it is visible already. Parents should come first. */
  void show(Path path) {
    if (!isVisible(path)) {
      bind(Mount.readOnly(path));
    }
  }

  /** Adds a symbolic link, unless a mount brings it or stands in its place. */
  void link(Path path, Path text) {
    if (!isVisible(path) && !path.startsWith(ETC) && !hasEntryBelow(path)) {
      entries.putIfAbsent(path, new Link(text));
    }
  }

  /**
   * Makes sure that a hidden path in a writable directory stays where it is. Else a rename of its
   * parent would take it out from under the next jail's cover.
   */
  void holdInPlace(Path path, Path directory) {
    entries.keySet().removeIf(target -> target.startsWith(path));
    for (Path parent = Route.parent(path);
        isBelow(parent, directory);
        parent = Route.parent(parent)) {
      if (isMovable(parent) && isVisible(parent)) {
        entries.putIfAbsent(parent, new Bind(Mount.writable(parent)));
      }
    }
  }

  /** Checks the mounts whose places an agent can write. */
  void verify(MountCheck built) {
    entries.forEach((target, entry) -> {
      if (!(entry instanceof Link) && isMovable(target)) {
        built.require(target, entry instanceof Bind(Mount mount) && isInPlace(mount));
      }
    });
  }

  /** What the host has mounted within the sources, which a new jail would get with them. */
  List<MountCheck.Line> broughtAlong() {
    List<String> sources = new ArrayList<>();
    for (Entry entry : entries.values()) {
      if (entry instanceof Bind(Mount mount)) {
        sources.add(mount.source() + "/");
      }
    }
    return new MountCheck(ProcessTree.read(ProcessHandle.current().pid(), "mountinfo"))
        .at(point -> sources.stream().anyMatch(point::startsWith));
  }

  /**
   * Whether a jail that was built of an equal table still has each mount, and sees there what is at
   * its source now. The host undoes a mount by replacing the file under it.
   */
  boolean standsIn(ProcessHandle jail, MountCheck built) {
    Set<String> points = built.points();
    String root = "/proc/" + jail.pid() + "/root";
    try {
      for (Map.Entry<Path, Entry> next : entries.entrySet()) {
        String target = next.getKey().toString();
        boolean stands =
            switch (next.getValue()) {
              case Link _ -> true;
              case EmptyDirectory _ -> points.contains(target);
              case Bind(Mount mount) ->
                  points.contains(target)
                      && Files.isSameFile(mount.source(), Path.of(root + target));
            };
        if (!stands) {
          return false;
        }
      }
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  /** A place that was to be read-only and is not, such as a disk mounted below one. */
  Optional<Path> wronglyWritable(MountCheck built) {
    return built.writablePoints().stream()
        .map(Path::of)
        .filter(point -> {
          Entry entry = entries.get(point);
          Mount mount = entry instanceof Bind(Mount own) ? own : enclosing(point);
          return entry instanceof EmptyDirectory || (mount != null && !mount.writable());
        })
        .findFirst();
  }

  private boolean isMovable(Path target) {
    Mount parent = enclosing(target);
    return parent != null
        && (parent.writable() || frozen.contains(parent.source()))
        && isInPlace(parent);
  }

  /** All that is to be there, parents first. */
  NavigableMap<Path, Entry> places() {
    coverHidden();
    shieldTemp();
    entries.forEach((target, entry) -> {
      if (!(entry instanceof Link)) {
        requireDirectMountPoint(target);
      }
    });
    return Collections.unmodifiableNavigableMap(entries);
  }

  Path etc() {
    return etc;
  }

  /** Takes the write access from each mount in a directory, and from the directory's own. */
  void freeze(Path directory) {
    for (Entry entry : List.copyOf(entries.values())) {
      if (entry instanceof Bind(Mount mount)
          && mount.writable()
          && mount.target().startsWith(directory)) {
        frozen.add(mount.source());
        bind(new Mount(mount.source(), mount.target(), false));
      }
    }
  }

  /**
   * Shows a directory a second time, under the same covers and guards. An engine makes no links, so
   * this stands in for one.
   *
   * @param except what appears empty there
   */
  void repeat(Path directory, Path at, Predicate<Path> except) {
    coverHidden();
    for (Map.Entry<Path, Entry> next : new TreeMap<>(entries).entrySet()) {
      Path original = next.getKey();
      if (!original.startsWith(directory) || except.test(Route.parent(original))) {
        continue;
      }
      Path target = at.resolve(directory.relativize(original));
      if (next.getValue() instanceof Bind(Mount mount) && !except.test(original)) {
        bind(new Mount(mount.source(), target, mount.writable()));
        if (isInPlace(mount)) {
          repeated.add(target);
        }
      } else {
        entries.put(target, new EmptyDirectory());
      }
    }
  }

  /** Whether something is to be mounted at this path, above it or below it. */
  boolean overlaps(Path path) {
    return entries.keySet().stream()
        .anyMatch(target -> target.startsWith(path) || path.startsWith(target));
  }

  private boolean isInPlace(Mount mount) {
    return mount.source().equals(mount.target()) || repeated.contains(mount.target());
  }

  private boolean isVisible(Path path) {
    Mount mount = entries.get(path) instanceof Bind(Mount own) ? own : enclosing(path);
    return mount != null
        && mount.source().equals(mount.target())
        && hidden.stream()
            .noneMatch(cover -> isBelow(cover, mount.source()) && path.startsWith(cover));
  }

  private void coverHidden() {
    for (Entry entry : List.copyOf(entries.values())) {
      for (Path path : hidden) {
        if (entry instanceof Bind(Mount mount) && isOutermostHidden(path, mount.source())) {
          Path target = mount.target().resolve(mount.source().relativize(path));
          if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            entries.putIfAbsent(target, new EmptyDirectory());
          } else if (Files.exists(path, NOFOLLOW_LINKS)) {
            entries.putIfAbsent(
                target, new Bind(new Mount(etc.resolve(EtcCopy.EMPTY_FILE), target, false)));
          }
        }
      }
    }
  }

  private boolean isOutermostHidden(Path path, Path within) {
    if (!isBelow(path, within)) {
      return false;
    }
    for (Path above = Route.parent(path); isBelow(above, within); above = Route.parent(above)) {
      if (hidden.contains(above)) {
        return false;
      }
    }
    return true;
  }

  /** Keeps deep mount points out of the session's temp, where an agent could move their parents. */
  private void shieldTemp() {
    for (Path target : List.copyOf(entries.keySet())) {
      if (isBelow(target, TMP) && !isVisible(TMP)) {
        entries.putIfAbsent(TMP.resolve(target.getName(1)), new EmptyDirectory());
      }
    }
  }

  /** A backend follows links on the way to a mount point, while it can still write to the host. */
  private void requireDirectMountPoint(Path target) {
    Mount parent = enclosing(target);
    if (parent == null || !parent.writable()) {
      return;
    }
    Path onHost = parent.source();
    for (Path name : parent.target().relativize(target)) {
      onHost = onHost.resolve(name);
      if (Files.isSymbolicLink(onHost)) {
        throw new SandboxException(onHost + " is a link where a mount belongs. Remove it.");
      }
    }
  }

  private @Nullable Mount enclosing(Path target) {
    for (Path parent = target.getParent(); parent != null; parent = parent.getParent()) {
      Entry entry = entries.get(parent);
      if (entry != null) {
        return entry instanceof Bind(Mount mount) ? mount : null;
      }
    }
    return null;
  }

  private boolean hasEntryBelow(Path path) {
    return entries.keySet().stream().anyMatch(target -> isBelow(target, path));
  }

  private static boolean isBelow(Path path, Path directory) {
    return path.startsWith(directory) && !path.equals(directory);
  }
}
