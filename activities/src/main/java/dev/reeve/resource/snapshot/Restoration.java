package dev.reeve.resource.snapshot;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** Turns a workspace from one snapshot into another. Each file is replaced in one step. */
final class Restoration {
  static final String DRAFT = ".reeve-draft-undo";
  private static final int OWNER_MAY_ALL = 0700;

  private final Handle root;
  private final ContentStore store;

  /** The modes that directories get last, since they may forbid writing. */
  private final NavigableMap<String, Integer> modes = new TreeMap<>();

  Restoration(Handle root, ContentStore store) {
    this.root = root;
    this.store = store;
  }

  void apply(Snapshot now, Snapshot target) throws IOException {
    var paths = new TreeSet<>(now.pathsDifferingFrom(target));
    for (String path : paths.descendingSet()) {
      Entry current = now.at(path);
      Entry wanted = target.at(path);
      if (wanted.equals(Entry.ABSENT)
          || (!current.equals(Entry.ABSENT) && current.isDirectory() != wanted.isDirectory())) {
        remove(path, wanted);
      }
    }
    for (String path : paths) {
      if (!target.at(path).equals(Entry.ABSENT)) {
        put(path, target.at(path));
      }
    }
    for (Map.Entry<String, Integer> next : modes.descendingMap().entrySet()) {
      try (Handle directory = root.descend(next.getKey())) {
        directory.setMode(next.getValue());
      }
    }
  }

  private void remove(String path, Entry wanted) throws IOException {
    try (Handle parent = writable(RawPaths.parent(path))) {
      parent.remove(RawPaths.name(path));
      modes.remove(path);
    } catch (Libc.SystemError e) {
      // It holds something that snapshots leave out, which is not ours to delete.
      if (e.errno != Libc.SystemError.NOT_EMPTY || !wanted.equals(Entry.ABSENT)) {
        throw e;
      }
    }
  }

  private void put(String path, Entry entry) throws IOException {
    String name = RawPaths.name(path);
    try (Handle parent = writable(RawPaths.parent(path))) {
      if (entry.isDirectory()) {
        try {
          var _ = parent.status(name);
        } catch (NoSuchFileException _) {
          parent.createDirectory(name);
        }
        modes.put(path, entry.mode());
        return;
      }
      parent.remove(DRAFT);
      if (entry.kind() == Entry.Kind.LINK) {
        parent.createLink(DRAFT, entry.content());
      } else {
        try (Handle draft = parent.createFile(DRAFT)) {
          try (OutputStream out = Files.newOutputStream(draft.itself())) {
            store.copy(entry.content(), out);
          }
          draft.setMode(entry.mode());
        }
      }
      parent.rename(DRAFT, name);
    }
  }

  private Handle writable(String path) throws IOException {
    try (Handle directory = root.descend(path)) {
      Handle.Status status = directory.status();
      if (status.kind() == Entry.Kind.DIRECTORY
          && (status.mode() & OWNER_MAY_ALL) != OWNER_MAY_ALL) {
        modes.putIfAbsent(path, status.mode());
        directory.setMode(status.mode() | OWNER_MAY_ALL);
      }
      return directory.child(".");
    }
  }
}
