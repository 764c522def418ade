package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * One empty file per running jail, named {@code owner.pid.mark}, that other processes can find. The
 * mark is unique and on that process's command line, so a reused pid is never mistaken for it.
 */
final class JailRecords {
  /** Ends a jail, whose recorded process may be gone. */
  interface Ending {
    void end(Optional<ProcessHandle> recorded, String mark) throws IOException;
  }

  private final Path directory;
  private final Ending ending;

  JailRecords(Path directory, Ending ending) {
    this.directory = directory;
    this.ending = ending;
  }

  Path add(String owner, long pid, String mark) throws IOException {
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory);
    }
    return Files.createFile(directory.resolve(prefix(owner) + pid + "." + mark));
  }

  void reap(String owner) throws IOException {
    for (Path record : startingWith(prefix(owner))) {
      end(record);
    }
  }

  /** Ends what a crash left, and tells whether any jail is running. */
  boolean prune() throws IOException {
    boolean running = false;
    for (Path record : startingWith("")) {
      if (process(record).isPresent()) {
        running = true;
      } else {
        end(record);
      }
    }
    return running;
  }

  private void end(Path record) throws IOException {
    String name = record.getFileName().toString();
    ending.end(process(record), name.substring(name.lastIndexOf('.') + 1));
    Files.deleteIfExists(record);
  }

  private List<Path> startingWith(String prefix) throws IOException {
    List<Path> records = new ArrayList<>();
    try (DirectoryStream<Path> found =
        Files.newDirectoryStream(
            directory, path -> path.getFileName().toString().startsWith(prefix))) {
      found.forEach(records::add);
    } catch (NoSuchFileException _) {
      // No jail has run here yet.
    }
    return records;
  }

  private static Optional<ProcessHandle> process(Path record) {
    String[] parts = record.getFileName().toString().split("\\.", -1);
    if (parts.length != 3 || !parts[1].matches("\\d{1,9}")) {
      return Optional.empty();
    }
    // The handle is taken first: from then on it refuses to signal a successor with the same pid.
    return ProcessHandle.of(Long.parseLong(parts[1]))
        .filter(found -> ProcessTree.read(found.pid(), "cmdline").contains('\0' + parts[2] + '\0'));
  }

  private static String prefix(String owner) {
    return UUID.nameUUIDFromBytes(owner.getBytes(UTF_8)) + ".";
  }
}
