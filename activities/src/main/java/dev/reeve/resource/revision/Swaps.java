package dev.reeve.resource.revision;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import dev.reeve.base.db.Ids;
import dev.reeve.resource.snapshot.DurableFiles;
import dev.reeve.resource.snapshot.SharedTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces and removes files that an agent or a person may be writing. What it displaces is kept
 * for a while, and comes back beside its path if it turns out to hold a write, as it does when a
 * process had it open.
 */
final class Swaps {
  private static final Duration KEPT = Duration.ofMinutes(1);
  private static final String NOTE = "note.json";
  private static final String HELD = "held";

  /** Where the held file is from, and the contents that git has too. */
  record Note(String path, List<String> stored, Instant made) {}

  private final Repository repository;
  private final SharedTree files;

  Swaps(Repository repository) {
    this.repository = repository;
    files = new SharedTree(repository.checkout());
  }

  /** False, and nothing changes, unless the path holds {@code old} or {@code wanted} already. */
  boolean put(String path, @Nullable Node old, @Nullable Node wanted) throws IOException {
    List<String> stored = Stream.of(old, wanted).flatMap(Stream::ofNullable).map(Node::id).toList();
    var _ = files.removeIfEmpty(path);
    Node found = Version.at(files, path, stored.getFirst());
    if (Objects.equals(found, wanted)) {
      return true;
    }
    if (!isSame(found, old) && !isSame(found, wanted)) {
      return false;
    }
    Path swap = Files.createDirectory(repository.own("swaps").resolve(Ids.next("swap")));
    Path held = swap.resolve(HELD);
    if (wanted != null) {
      create(held, wanted);
    }
    DurableFiles.write(swap.resolve(NOTE), new Note(path, stored, Instant.now()));
    try {
      if (wanted == null) {
        files.moveOut(path, held);
      } else if (found != null) {
        files.exchange(held, path);
      } else {
        return files.moveIn(held, path);
      }
      return true;
    } catch (NoSuchFileException _) {
      return wanted == null;
    }
  }

  /** Whether two have the same content, or are both missing. */
  static boolean isSame(@Nullable Node one, @Nullable Node other) {
    return (one == null || other == null)
        ? one == null && other == null
        : one.id().equals(other.id()) && one.isFile() == other.isFile();
  }

  /** Brings back what holds a write, and drops what is old. Returns whether any is still kept. */
  boolean tidy() throws IOException {
    boolean keeps = false;
    for (Path swap : MoreFiles.listFiles(repository.own("swaps"))) {
      Optional<Note> note = DurableFiles.read(swap.resolve(NOTE), Note.class);
      if (note.isPresent() && isKept(swap, note.get())) {
        keeps = true;
      } else {
        MoreFiles.deleteRecursively(swap);
      }
    }
    return keeps;
  }

  private boolean isKept(Path swap, Note note) throws IOException {
    Node held = Version.at(new SharedTree(swap), HELD, note.stored().getFirst());
    if (held == null) {
      return false;
    }
    if (note.stored().contains(held.id())) {
      return note.made().plus(KEPT).isAfter(Instant.now());
    }
    String beside = held.beside(note.path());
    try {
      return !files.moveIn(swap.resolve(HELD), beside)
          && !isSame(held, Version.at(files, beside, held.id()));
    } catch (IOException _) {
      return true;
    }
  }

  private void create(Path file, Node node) throws IOException {
    byte[] content = repository.content(node);
    if (!node.isFile()) {
      Files.createSymbolicLink(file, Path.of(new String(content, UTF_8)));
      return;
    }
    Files.write(file, content, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
    if (node.mode().equals(Node.PROGRAM)) {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
  }
}
