package dev.reeve.resource.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A workspace's files, written to another directory.
 *
 * @param exact false if the snapshot that was wanted is gone, and these are the present files
 * @param head the commit that was checked out, if the workspace's repository says so plainly
 */
public record Copy(boolean exact, @Nullable String head) {
  private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40}|[0-9a-f]{64}");
  private static final String SYMBOLIC = "ref: ";
  private static final int LARGEST_REF_FILE = 64 << 20;

  /** As the turn left the workspace. The directory must be empty. */
  static Copy of(
      Snapshots snapshots,
      Timeline timeline,
      Path workspace,
      int turn,
      Path directory,
      boolean withGit)
      throws IOException, InterruptedException {
    List<Span> upTo = timeline.ofTurns(1, turn);
    List<Span> later = timeline.ofTurns(turn + 1, Integer.MAX_VALUE);
    boolean lost = upTo.isEmpty() ? timeline.expired > 0 : upTo.getLast().after() == null;
    String id =
        upTo.isEmpty()
            ? (later.isEmpty() || lost ? null : later.getFirst().before())
            : upTo.getLast().after();
    if (id == null && !Files.isDirectory(workspace)) {
      return new Copy(!lost, null);
    }
    Snapshot source = id == null ? snapshots.take(workspace, List.of()) : snapshots.load(id);
    write(snapshots, source, directory, withGit);
    return new Copy(!lost, head(snapshots.store, source));
  }

  static void write(Snapshots snapshots, Snapshot source, Path directory, boolean withGit)
      throws IOException {
    NavigableMap<String, Entry> entries = source.entries(_ -> true);
    entries
        .entrySet()
        .removeIf(next ->
            next.getValue().kind() == Entry.Kind.OTHER
                || (!withGit && (next.getKey() + "/").startsWith(".git/")));
    try (Handle root = Handle.at(directory.toRealPath())) {
      new Restoration(root, snapshots.store)
          .apply(holding(snapshots, new TreeMap<>()), holding(snapshots, entries));
      Handle.syncFileSystemOf(root.itself());
    }
  }

  private static Snapshot holding(Snapshots snapshots, NavigableMap<String, Entry> entries)
      throws IOException {
    try (ContentStore.Batch batch = snapshots.store.batch()) {
      return snapshots.commit(
          new Snapshot.Manifest(
              Snapshot.writeChunks(entries, batch), GitIndex.NONE, List.of(), List.of(), List.of()),
          batch);
    }
  }

  private static @Nullable String head(ContentStore store, Snapshot snapshot) throws IOException {
    String head = text(store, snapshot.at(".git/HEAD"));
    if (head.startsWith(SYMBOLIC)) {
      String ref = head.substring(SYMBOLIC.length());
      String loose = text(store, snapshot.at(".git/" + ref));
      head =
          !loose.isEmpty()
              ? loose
              : text(store, snapshot.at(".git/packed-refs"))
                  .lines()
                  .filter(line -> line.endsWith(" " + ref))
                  .map(line -> line.substring(0, line.indexOf(' ')))
                  .findFirst()
                  .orElse("");
    }
    return COMMIT.matcher(head).matches() ? head : null;
  }

  private static String text(ContentStore store, Entry file) throws IOException {
    return file.kind() == Entry.Kind.FILE && file.size() <= LARGEST_REF_FILE
        ? new String(store.bytes(file.content()), ISO_8859_1).strip()
        : "";
  }
}
