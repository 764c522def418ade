package dev.reeve.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** A dead Reeve's servers, or a dead server's children. They are known by where they work. */
final class Leftovers {
  private static final Set<String> PROGRAMS =
      Set.of("postgres", "initdb", "redis-server", "temporal");
  private static final Duration GRACE = Duration.ofSeconds(2);
  private static final Duration LIMIT = Duration.ofSeconds(20);
  private static final Duration POLL = Duration.ofMillis(10);

  private Leftovers() {}

  /** Gives those under the directory time to finish leaving, then kills them. */
  static void end(Path directory) throws IOException {
    if (!Files.exists(directory)) {
      return;
    }
    Path real = directory.toRealPath();
    Instant began = Instant.now();
    List<ProcessHandle> leftovers = Processes.workingIn(real, PROGRAMS);
    while (!leftovers.isEmpty()) {
      if (Instant.now().isAfter(began.plus(LIMIT))) {
        throw new StackFailure("Processes " + leftovers + " in " + directory + " will not end.");
      }
      if (Instant.now().isAfter(began.plus(GRACE))) {
        leftovers.forEach(ProcessHandle::destroyForcibly);
      }
      LockSupport.parkNanos(POLL.toNanos());
      leftovers = Processes.workingIn(real, PROGRAMS);
    }
  }
}
