package dev.reeve.agent.runner;

import com.google.common.io.MoreFiles;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The only directory that a runner can write. It starts empty, so that a restart goes alike. */
final class Scratch implements AutoCloseable {
  private final Path directory;

  Scratch(Workplace workplace) throws IOException {
    Path all = Files.createDirectories(parentIn(workplace)).toRealPath();
    directory = Files.createTempDirectory(all, "");
  }

  static Path parentIn(Workplace workplace) {
    return workplace.home().resolveSibling("runner");
  }

  Path directory() {
    return directory;
  }

  @Override
  public void close() {
    try {
      MoreFiles.deleteRecursively(directory);
    } catch (IOException _) {
      // What a runner has made undeletable goes with its session.
    }
  }
}
