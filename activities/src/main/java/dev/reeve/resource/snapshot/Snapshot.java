package dev.reeve.resource.snapshot;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.reeve.base.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * A workspace at one moment: a manifest that names chunks of its sorted entries. Chunks begin at
 * paths that their hash picks, so two snapshots share all but those in which they differ. Nothing
 * in it refers to this machine.
 */
final class Snapshot {
  /**
   * @param chunks their digests, by their first paths
   * @param leftOut the rebuildable directories
   * @param kept what has the name of one, and is in the snapshot all the same
   * @param unreadable what is there with unknown content
   */
  record Manifest(
      NavigableMap<String, String> chunks,
      GitIndex index,
      List<String> leftOut,
      List<String> kept,
      List<String> unreadable) {}

  private static final int MEAN_CHUNK = 256;

  final String id;
  final Manifest manifest;
  private final ContentStore store;
  private final Map<String, Map<String, Entry>> loaded = new HashMap<>();

  Snapshot(ContentStore store, String id) throws IOException {
    this.store = store;
    this.id = id;
    manifest = Json.MAPPER.readValue(store.bytes(id), Manifest.class);
  }

  static NavigableMap<String, String> writeChunks(
      SortedMap<String, Entry> entries, ContentStore.Batch batch) throws IOException {
    var chunks = new TreeMap<String, String>();
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    String first = "";
    for (Map.Entry<String, Entry> next : entries.entrySet()) {
      if (Hashing.murmur3_32_fixed().hashInt(next.getKey().hashCode()).asInt() % MEAN_CHUNK == 0) {
        chunks.put(first, batch.put(bytes.toByteArray()));
        bytes.reset();
        first = next.getKey();
      }
      out.writeUTF(next.getKey());
      next.getValue().write(out);
    }
    chunks.put(first, batch.put(bytes.toByteArray()));
    return chunks;
  }

  Entry at(String path) {
    return loaded
        .computeIfAbsent(requireNonNull(manifest.chunks().floorEntry(path)).getValue(), this::chunk)
        .getOrDefault(path, Entry.ABSENT);
  }

  /** The entries of the chunks whose digests are wanted. */
  NavigableMap<String, Entry> entries(Predicate<String> wanted) {
    var entries = new TreeMap<String, Entry>();
    manifest.chunks().values().stream().filter(wanted).map(this::chunk).forEach(entries::putAll);
    return entries;
  }

  Set<String> pathsDifferingFrom(Snapshot other) {
    Map<String, Entry> own = entriesNotIn(other);
    Map<String, Entry> theirs = other.entriesNotIn(this);
    Set<String> paths = new TreeSet<>(own.keySet());
    paths.addAll(theirs.keySet());
    paths.removeIf(path -> Objects.equals(own.get(path), theirs.get(path)));
    return paths;
  }

  Ignores ignores() {
    return new Ignores(this::at, store::path, manifest.index());
  }

  private Map<String, Entry> entriesNotIn(Snapshot other) {
    return entries(Predicate.not(Set.copyOf(other.manifest.chunks().values())::contains));
  }

  private Map<String, Entry> chunk(String digest) {
    try (var in = new DataInputStream(new ByteArrayInputStream(store.bytes(digest)))) {
      Map<String, Entry> entries = new HashMap<>();
      while (in.available() > 0) {
        entries.put(in.readUTF(), Entry.read(in));
      }
      return entries;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
