package dev.reeve.resource.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The branches that Reeve writes into a project for its worktree sessions. They are no work of a
 * turn that runs in the project meanwhile. A branch's log says who moved it last.
 */
final class PublishedBranches {
  private static final String PACKED = ".git/packed-refs";
  private static final Pattern LOG = Pattern.compile("\\.git/logs/(refs/heads/reeve[/-].+)");
  private static final Pattern PACKED_REF =
      Pattern.compile("(?m)^([0-9a-f]{40,64}) (refs/heads/reeve[/-].+)$");
  private static final int LARGEST = 64 << 20;

  private final ContentStore store;

  PublishedBranches(ContentStore store) {
    this.store = store;
  }

  /** The paths of the refs and logs that Reeve added or moved between two snapshots. */
  Set<String> writtenBetween(Snapshot before, Snapshot after) throws IOException {
    Set<String> paths = new HashSet<>();
    for (String path : before.pathsDifferingFrom(after)) {
      Matcher log = LOG.matcher(path);
      if (log.matches() && endsWithReeve(after.at(path))) {
        paths.add(path);
        paths.add(".git/" + log.group(1));
      }
    }
    return paths;
  }

  /** A branch that git has packed would go with the packed refs, so it gets a file again. */
  void keepPacked(NavigableMap<String, Entry> target, Snapshot now, ContentStore.Batch batch)
      throws IOException {
    if (now.at(PACKED).equals(target.get(PACKED))) {
      return;
    }
    String restored = text(target.getOrDefault(PACKED, Entry.ABSENT));
    for (Matcher packed = PACKED_REF.matcher(text(now.at(PACKED))); packed.find(); ) {
      String ref = ".git/" + packed.group(2);
      String log = ".git/logs/" + packed.group(2);
      if (!target.containsKey(ref)
          && !restored.contains(packed.group() + "\n")
          && now.at(log).equals(target.get(log))
          && endsWithReeve(now.at(log))) {
        byte[] tip = (packed.group(1) + "\n").getBytes(ISO_8859_1);
        target.put(
            ref, new Entry(Entry.Kind.FILE, now.at(PACKED).mode(), tip.length, batch.put(tip)));
        for (String up = RawPaths.parent(ref); !up.isEmpty(); up = RawPaths.parent(up)) {
          target.putIfAbsent(up, Entry.of(Entry.Kind.DIRECTORY, 0755));
        }
      }
    }
  }

  private boolean endsWithReeve(Entry log) throws IOException {
    return text(log).endsWith("\treeve\n");
  }

  private String text(Entry file) throws IOException {
    return file.kind() == Entry.Kind.FILE && file.size() <= LARGEST
        ? new String(store.bytes(file.content()), ISO_8859_1)
        : "";
  }
}
