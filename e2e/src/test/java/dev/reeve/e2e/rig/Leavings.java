package dev.reeve.e2e.rig;

import dev.reeve.e2e.base.Wait;
import dev.reeve.stack.Directories;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A test's own directory, and the programs in it that outlive their parent, as Podman's do. */
public final class Leavings {
  private static final Duration GRACE = Duration.ofSeconds(30);

  private Leavings() {}

  /** Removes the directory once those programs have ended. */
  public static void remove(Path directory) {
    Instant tolerated = Instant.now().plus(GRACE);
    Wait.until(
        directory + " is left alone and removed",
        () -> {
          List<ProcessHandle> orphans =
              Stream.concat(Proc.pointedAt(directory).stream(), Proc.workingIn(directory).stream())
                  .toList();
          if (Instant.now().isAfter(tolerated)) {
            orphans.forEach(ProcessHandle::destroyForcibly);
          }
          return orphans.isEmpty() && delete(directory);
        });
  }

  /** False if the directory changed meanwhile: /proc hides a process while it starts a program. */
  private static boolean delete(Path directory) throws IOException {
    try {
      Directories.delete(directory);
      return true;
    } catch (UncheckedIOException | DirectoryNotEmptyException _) {
      return false;
    }
  }
}
