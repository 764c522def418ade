package dev.reeve.resource.snapshot;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All the objects that some snapshots hold. A chunk that they share is read once. */
final class Reach {
  private final ContentStore store;
  private final Set<String> objects = new HashSet<>();
  private final Set<String> visited = new HashSet<>();
  private long bytes;

  Reach(ContentStore store) {
    this.store = store;
  }

  void add(@Nullable String id) throws IOException {
    if (id == null || !visited.add(id)) {
      return;
    }
    var snapshot = new Snapshot(store, id);
    objects.add(id);
    objects.addAll(snapshot.manifest.chunks().values());
    for (Entry entry : snapshot.entries(visited::add).values()) {
      if (entry.kind() == Entry.Kind.FILE && objects.add(entry.content())) {
        bytes += entry.size();
      }
    }
  }

  Set<String> objects() {
    return objects;
  }

  /** The snapshots, and their chunks. */
  Set<String> visited() {
    return visited;
  }

  /** Of the files' contents. */
  long bytes() {
    return bytes;
  }
}
