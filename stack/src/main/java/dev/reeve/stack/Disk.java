package dev.reeve.stack;

import java.io.IOException;
import java.nio.file.Path;

/** Keeps servers from starting where they could not even write why they failed. */
final class Disk {
  /** One segment of PostgreSQL's write-ahead log. */
  private static final long LEAST_MIB = 16;

  private Disk() {}

  static void requireRoom(Path directory) {
    if (directory.toFile().getUsableSpace() < LEAST_MIB << 20) {
      throw new StackFailure(
          "The disk that holds %s is full: Reeve needs %d MiB to start. Nothing is lost. Free some space, and try again."
              .formatted(directory, LEAST_MIB));
    }
  }

  /** Makes all that was written to the directory's file system survive a power cut. */
  static void flush(Path directory) throws IOException, InterruptedException {
    Pipeline.run(Pipeline.command("sync", "--file-system", directory))
        .require(directory + " could not be flushed");
  }
}
