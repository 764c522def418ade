package dev.reeve.resource.snapshot;

import com.google.common.base.Throwables;
import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Reads a workspace into a snapshot. It lists everything first, so a refusal copies nothing. */
final class Scan {
  static final int MOST_ENTRIES = 1_000_000;
  static final long MOST_BYTES = 20L << 30;
  private static final int DEEPEST = 256;

  /** Left out where git ignores them and tracks nothing in them. */
  private static final Set<String> REBUILDABLE =
      Set.of(
          "node_modules",
          "target",
          "build",
          "dist",
          ".venv",
          "venv",
          "__pycache__",
          ".tox",
          ".mypy_cache",
          ".pytest_cache",
          ".gradle",
          ".next",
          ".nuxt",
          ".turbo");

  private record Statuses(String base, Map<String, Handle.Status> files, boolean closed) {}

  private final Handle root;
  private final ContentStore.Batch batch;
  private final StatCache cache;
  private final Future<GitIndex> index;
  private final Map<String, List<String>> listed = new LinkedHashMap<>();
  private final Map<String, Boolean> keptBefore = new HashMap<>();
  private final NavigableMap<String, Entry> entries = new TreeMap<>();
  private final Map<String, List<String>> unread = new LinkedHashMap<>();
  private final List<String> undecided = new ArrayList<>();
  private final Set<String> leftOut = new TreeSet<>();
  private final Set<String> kept = new TreeSet<>();
  private final Set<String> unreadable = new TreeSet<>();
  private long bytes;
  private int listedFiles;

  /**
   * It leaves out what the snapshots that it will be compared with did, whatever is ignored now.
   */
  Scan(
      Handle root,
      ContentStore.Batch batch,
      StatCache cache,
      Future<GitIndex> index,
      List<Snapshot> peers) {
    this.root = root;
    this.batch = batch;
    this.cache = cache;
    this.index = index;
    peers.forEach(peer -> peer.manifest.leftOut().forEach(path -> keptBefore.put(path, false)));
    peers.forEach(peer -> peer.manifest.kept().forEach(path -> keptBefore.put(path, true)));
  }

  Snapshot.Manifest run() throws IOException, InterruptedException {
    list(root, "", 0);
    while (!undecided.isEmpty()) {
      readFiles();
      decide();
    }
    readFiles();
    return new Snapshot.Manifest(
        Snapshot.writeChunks(entries, batch),
        index(),
        List.copyOf(leftOut),
        List.copyOf(kept),
        List.copyOf(unreadable));
  }

  /** git is asked while the files are listed. */
  private GitIndex index() throws InterruptedException {
    try {
      return index.get();
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  private void decide() throws IOException, InterruptedException {
    var ignores =
        new Ignores(path -> entries.getOrDefault(path, Entry.ABSENT), batch::locate, index());
    List<String> keep = new ArrayList<>();
    for (String path : undecided) {
      if (keptBefore.containsKey(path) ? keptBefore.get(path) : !ignores.ignoresAllOf(path)) {
        keep.add(path);
      } else {
        leftOut.add(path);
      }
    }
    undecided.clear();
    kept.addAll(keep);
    for (String path : keep) {
      enter(root, path, path, path.split("/", -1).length);
    }
  }

  private void enter(Handle from, String route, String path, int depth)
      throws IOException, InterruptedException {
    try (Handle directory = from.descend(route)) {
      Handle.Status status = directory.status();
      if (status.kind() == Entry.Kind.DIRECTORY) {
        add(path, Entry.of(Entry.Kind.DIRECTORY, status.mode()));
        list(directory, path, depth);
      }
    } catch (NoSuchFileException _) {
      entries.remove(path);
    } catch (AccessDeniedException _) {
      unreadable.add(path);
    }
  }

  private void list(Handle directory, String base, int depth)
      throws IOException, InterruptedException {
    giveWay();
    if (depth > DEEPEST) {
      throw tooLarge("directories more than %d deep".formatted(DEEPEST), base);
    }
    for (Handle.Child child : directory.list()) {
      String name = child.name();
      String path = RawPaths.join(base, name);
      // A branch may be named build.
      boolean rebuildable = REBUILDABLE.contains(name) && !RawPaths.isInGit(path);
      if (child.kind() != Entry.Kind.DIRECTORY) {
        if (rebuildable) {
          kept.add(path);
        }
        if (!name.equals(Restoration.DRAFT)) {
          listed.computeIfAbsent(base, _ -> new ArrayList<>()).add(name);
          if (++listedFiles > MOST_ENTRIES) {
            throw tooLarge("more than %,d files".formatted(MOST_ENTRIES), path);
          }
        }
      } else if (rebuildable) {
        undecided.add(path);
      } else {
        enter(directory, name, path, depth + 1);
      }
    }
  }

  /** Asking for each file's status is most of a scan, so directories are done side by side. */
  private void noteFiles() throws IOException {
    List<Statuses> directories;
    try {
      directories =
          listed.entrySet().parallelStream()
              .map(next -> statuses(next.getKey(), next.getValue()))
              .toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    listed.clear();
    for (Statuses directory : directories) {
      if (directory.closed()) {
        unreadable.add(directory.base());
      }
      directory.files().forEach((name, status) -> note(directory.base(), name, status));
    }
  }

  private Statuses statuses(String base, List<String> names) {
    Map<String, Handle.Status> files = new LinkedHashMap<>();
    try (Handle directory = root.descend(base)) {
      for (String name : names) {
        try {
          files.put(name, directory.status(name));
        } catch (NoSuchFileException _) {
          // It is gone.
        }
      }
    } catch (NoSuchFileException _) {
      // So is all that was in it.
    } catch (AccessDeniedException _) {
      return new Statuses(base, files, true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Statuses(base, files, false);
  }

  private void note(String base, String name, Handle.Status status) {
    String path = RawPaths.join(base, name);
    String digest = cache.digest(path, status);
    if (digest != null) {
      add(path, new Entry(Entry.Kind.FILE, status.mode(), status.size(), digest));
    } else {
      add(path, new Entry(Entry.Kind.OTHER, status.mode(), status.size(), ""));
      unread.computeIfAbsent(base, _ -> new ArrayList<>()).add(name);
    }
  }

  private void readFiles() throws IOException, InterruptedException {
    noteFiles();
    for (Map.Entry<String, List<String>> next : unread.entrySet()) {
      try (Handle directory = root.descend(next.getKey())) {
        for (String name : next.getValue()) {
          read(directory, name, RawPaths.join(next.getKey(), name));
        }
      } catch (NoSuchFileException _) {
        next.getValue().forEach(name -> entries.remove(RawPaths.join(next.getKey(), name)));
      }
    }
    unread.clear();
  }

  private void read(Handle directory, String name, String path)
      throws IOException, InterruptedException {
    giveWay();
    try (Handle file = directory.child(name)) {
      Handle.Status status = file.status();
      if (status.kind() == Entry.Kind.LINK) {
        add(path, new Entry(Entry.Kind.LINK, 0, 0, file.linkTarget()));
        return;
      }
      add(path, new Entry(Entry.Kind.OTHER, status.mode(), status.size(), ""));
      if (status.kind() == Entry.Kind.FILE && !Files.isReadable(file.itself())) {
        unreadable.add(path);
      } else if (status.kind() == Entry.Kind.FILE) {
        Entry entry = batch.put(file, status);
        add(path, entry);
        cache.learn(path, status, entry.content());
      }
    } catch (NoSuchFileException gone) {
      // Only the workspace may lose files meanwhile, and the store's paths are absolute.
      if (String.valueOf(gone.getFile()).startsWith("/")) {
        throw gone;
      }
      entries.remove(path);
    }
  }

  private void add(String path, Entry entry) {
    Entry previous = entries.put(path, entry);
    bytes += entry.size() - (previous == null ? 0 : previous.size());
    if (entries.size() > MOST_ENTRIES) {
      throw tooLarge("more than %,d files".formatted(MOST_ENTRIES), path);
    }
    if (bytes > MOST_BYTES) {
      throw tooLarge("more than %d GiB".formatted(MOST_BYTES >> 30), path);
    }
  }

  private static Failure tooLarge(String excess, String path) {
    return Failure.tooLarge(
        "workspace_too_large",
        ("The workspace cannot be snapshotted: it holds %s (reached at %.200s). Move what the agent"
                + " does not need elsewhere, or use a session with its own worktree.")
            .formatted(excess, RawPaths.text(path)));
  }

  /** File calls never let go of a virtual thread's carrier, which heartbeats need too. */
  private static void giveWay() throws InterruptedException {
    if (Thread.currentThread().isVirtual()) {
      Thread.sleep(0);
    } else if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }
}
