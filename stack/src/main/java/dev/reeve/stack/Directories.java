package dev.reeve.stack;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** Listing and removal of whole directories. */
public final class Directories {
  private Directories() {}

  /** Removes the directory and all in it, if it exists, read-only or not. Follows no symlink. */
  public static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      for (Path entry : entries(path)) {
        delete(entry);
      }
    }
    Files.deleteIfExists(path);
  }

  /** In order. There are none if it is no directory. */
  static List<String> names(Path directory) throws IOException {
    return Files.isDirectory(directory)
        ? entries(directory).stream().map(entry -> String.valueOf(entry.getFileName())).toList()
        : List.of();
  }

  private static List<Path> entries(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.sorted().toList();
    }
  }
}
