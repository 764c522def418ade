package dev.reeve.resource.snapshot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The digests of a workspace's files as last read. One holds while the file's inode, size and times
 * do, among them the change time, which no program can set.
 */
final class StatCache {
  private record Stamp(long inode, long size, long modified, long changed, String digest) {
    Stamp(Handle.Status status, String digest) {
      this(status.inode(), status.size(), status.modified(), status.changed(), digest);
    }
  }

  /** A file this new could change again within one tick of the coarsest file system's clock. */
  static final Duration TICK = Duration.ofSeconds(2);

  /** Rewriting the cache costs about as much as reading this share of its files again. */
  private static final int WORTH_SAVING_ONE_IN = 200;

  private static final long WORTH_SAVING_BYTES = 8 << 20;

  /** A cache file as it was read, by the snapshot that it names. */
  private record Loaded(String snapshot, Map<String, Stamp> stamps) {}

  private static final Cache<Path, Loaded> RECENT =
      Caffeine.newBuilder()
          .maximumWeight(200_000)
          .<Path, Loaded>weigher((_, loaded) -> loaded.stamps().size())
          .expireAfterAccess(Duration.ofMinutes(10))
          .build();

  private final Path file;
  private final long settledBefore;
  private final Map<String, Stamp> earlier;
  private final Map<String, Stamp> current;
  private int learnedFiles;
  private long learnedBytes;

  StatCache(Path file, Instant now) {
    this.file = file;
    settledBefore = now.minus(TICK).toEpochMilli() * 1_000_000;
    earlier = load(file);
    current = HashMap.newHashMap(earlier.size());
  }

  /** The file is always opened, since its removal says that the content may be gone. */
  private static Map<String, Stamp> load(Path file) {
    try (var in = open(file)) {
      String snapshot = in.readUTF();
      Loaded recent = RECENT.getIfPresent(file);
      if (recent != null && recent.snapshot().equals(snapshot)) {
        return recent.stamps();
      }
      Map<String, Stamp> stamps = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        stamps.put(
            in.readUTF(),
            new Stamp(in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readUTF()));
      }
      RECENT.put(file, new Loaded(snapshot, stamps));
      return Collections.unmodifiableMap(stamps);
    } catch (IOException _) {
      return Map.of();
    }
  }

  /** Removes the cache unless the snapshot that holds its content is among these. */
  static void dropUnless(Path file, Set<String> snapshots) throws IOException {
    try (var in = open(file)) {
      if (snapshots.contains(in.readUTF())) {
        return;
      }
    } catch (IOException _) {
      // It is missing, or a crash cut it short.
    }
    Files.deleteIfExists(file);
  }

  @Nullable String digest(String path, Handle.Status status) {
    Stamp stamp = earlier.get(path);
    if (stamp == null || !stamp.equals(new Stamp(status, stamp.digest()))) {
      return null;
    }
    current.put(path, stamp);
    return stamp.digest();
  }

  void learn(String path, Handle.Status status, String digest) {
    if (status.changed() < settledBefore) {
      current.put(path, new Stamp(status, digest));
      learnedFiles++;
      learnedBytes += status.size();
    }
  }

  void save(String snapshot) throws IOException {
    if (learnedFiles <= current.size() / WORTH_SAVING_ONE_IN && learnedBytes < WORTH_SAVING_BYTES) {
      return;
    }
    Path draft = file.resolveSibling("stats.draft");
    try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
      out.writeUTF(snapshot);
      out.writeInt(current.size());
      for (Map.Entry<String, Stamp> next : current.entrySet()) {
        Stamp stamp = next.getValue();
        out.writeUTF(next.getKey());
        out.writeLong(stamp.inode());
        out.writeLong(stamp.size());
        out.writeLong(stamp.modified());
        out.writeLong(stamp.changed());
        out.writeUTF(stamp.digest());
      }
    }
    DurableFiles.sync(draft);
    Files.move(draft, file, ATOMIC_MOVE);
    RECENT.put(file, new Loaded(snapshot, current));
  }

  private static DataInputStream open(Path file) throws IOException {
    return new DataInputStream(new BufferedInputStream(Files.newInputStream(file)));
  }
}
