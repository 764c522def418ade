package dev.reeve.record.secret;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Where a home keeps its keys. A file there is private, appears whole, and is never replaced. */
public record KeyDirectory(Path path) {
  /** Does nothing if the file exists. Afterwards it survives a loss of power. */
  public void create(String name, byte[] content) throws IOException {
    Files.createDirectories(
        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    // A temporary file has mode 0600.
    Path draft = Files.createTempFile(path, "draft-", null);
    try {
      try (var file = FileChannel.open(Files.write(draft, content), WRITE)) {
        file.force(true);
      }
      Files.createLink(path.resolve(name), draft);
    } catch (FileAlreadyExistsException _) {
      // Another process was first, and its file stands.
    } finally {
      Files.delete(draft);
    }
    try (var directory = FileChannel.open(path, READ)) {
      directory.force(true);
    }
  }
}
