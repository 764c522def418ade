package dev.reeve.resource.snapshot;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.ByteStreams;
import com.google.common.io.MoreFiles;
import dev.reeve.base.blob.Digests;
import dev.reeve.record.host.CopiedObjects;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/** Bytes by their SHA-256, each stored once. A name appears only when its bytes are on disk. */
final class ContentStore {
  /** Past this many files, one flush of the file system is quicker than one for each. */
  private static final int FEW = 64;

  private static final int FITS_IN_MEMORY = 1 << 20;

  private final Path objects;
  private final Path drafts;

  ContentStore(Path root) {
    objects = root.resolve("objects");
    drafts = root.resolve("drafts");
  }

  Path path(String digest) {
    return objects.resolve(digest.substring(0, 2)).resolve(digest);
  }

  byte[] bytes(String digest) throws IOException {
    return Files.readAllBytes(path(digest));
  }

  void copy(String digest, OutputStream target) throws IOException {
    var hashing = new HashingOutputStream(Hashing.sha256(), target);
    Files.copy(path(digest), hashing);
    if (!hashing.hash().toString().equals(digest)) {
      throw new IOException(path(digest) + " is damaged");
    }
  }

  Batch batch() throws IOException {
    return new Batch(Files.createTempDirectory(Files.createDirectories(drafts), ""));
  }

  /** No batch may be open. */
  void keepOnly(Set<String> digests) throws IOException {
    MoreFiles.deleteDirectoryContents(Files.createDirectories(drafts), ALLOW_INSECURE);
    for (Path directory : MoreFiles.listFiles(Files.createDirectories(objects))) {
      for (Path file : MoreFiles.listFiles(directory)) {
        if (!digests.contains(String.valueOf(file.getFileName()))) {
          Files.delete(file);
        }
      }
    }
  }

  /** New content, which is dropped unless it is committed. */
  final class Batch implements AutoCloseable {
    private final Path directory;
    private final Set<String> added = new HashSet<>();

    private Batch(Path directory) {
      this.directory = directory;
    }

    String put(byte[] bytes) throws IOException {
      String digest = Digests.of(bytes);
      if (isNew(digest)) {
        Files.write(directory.resolve(digest), bytes);
        added.add(digest);
      }
      return digest;
    }

    /** Reads no more than the file had, so that one which grows cannot keep it for ever. */
    Entry put(Handle file, Handle.Status status) throws IOException {
      if (status.size() <= FITS_IN_MEMORY) {
        try (InputStream in = file.read()) {
          byte[] bytes = in.readNBytes((int) status.size());
          return new Entry(Entry.Kind.FILE, status.mode(), bytes.length, put(bytes));
        }
      }
      Path draft = directory.resolve("draft");
      Entry entry;
      try (var in = new HashingInputStream(Hashing.sha256(), file.read());
          OutputStream out = Files.newOutputStream(draft)) {
        long size = ByteStreams.limit(in, status.size()).transferTo(out);
        entry = new Entry(Entry.Kind.FILE, status.mode(), size, in.hash().toString());
      }
      if (isNew(entry.content())) {
        Files.move(draft, directory.resolve(entry.content()));
        added.add(entry.content());
      }
      return entry;
    }

    /** Adds what the copy has and this store lacks. */
    void receive(CopiedObjects copy) throws IOException {
      Set<String> lacking = copy.whole().stream().filter(this::isNew).collect(Collectors.toSet());
      copy.download(lacking, directory);
      added.addAll(lacking);
    }

    /** Where content is, whether or not it is committed yet. */
    Path locate(String digest) {
      return added.contains(digest) ? directory.resolve(digest) : path(digest);
    }

    void commit() throws IOException {
      sync(added.stream().map(directory::resolve).toList());
      Set<Path> changed = new HashSet<>();
      for (String digest : added) {
        Path parent = requireNonNull(path(digest).getParent());
        if (changed.add(parent) && !Files.isDirectory(parent)) {
          Files.createDirectories(parent);
          changed.add(objects);
        }
        Files.move(directory.resolve(digest), path(digest), ATOMIC_MOVE);
      }
      sync(changed);
      added.clear();
    }

    private boolean isNew(String digest) {
      return !added.contains(digest) && !Files.exists(path(digest));
    }

    private void sync(Collection<Path> paths) throws IOException {
      if (paths.size() > FEW) {
        Handle.syncFileSystemOf(directory);
        return;
      }
      for (Path path : paths) {
        DurableFiles.sync(path);
      }
    }

    @Override
    public void close() throws IOException {
      MoreFiles.deleteRecursively(directory, ALLOW_INSECURE);
    }
  }
}
