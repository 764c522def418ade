package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Ends the processes under a bwrap, which need not be a child of this JVM. */
final class ProcessTree {
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofMillis(1);

  private ProcessTree() {}

  /**
   * The only child of bwrap is the jail's pid 1, and the kernel lets that finish dying only after
   * everything else in its namespace. So it is killed first, and waited for.
   */
  static void kill(ProcessHandle bwrap) {
    boolean interrupted = Thread.interrupted();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    List<ProcessHandle> init = List.of();
    // A bwrap that has only just started has no child yet, and one that it forks would be stranded.
    while ((init.isEmpty() ? isRunning(bwrap) : isRunning(init.getFirst()))
        && System.nanoTime() - deadline < 0) {
      if (init.isEmpty()) {
        init = child(bwrap).stream().toList();
        init.forEach(ProcessHandle::destroyForcibly);
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    // Given the time, bwrap collects its child and exits, which leaves no zombie.
    for (int polls = 0; polls < 50 && isRunning(bwrap); polls++) {
      LockSupport.parkNanos(POLL.toNanos());
    }
    bwrap.destroyForcibly();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** The JDK reads every process of the machine for this, and not every kernel has the shortcut. */
  static Optional<ProcessHandle> child(ProcessHandle bwrap) {
    String listed = read(bwrap.pid(), "task/" + bwrap.pid() + "/children").strip();
    return listed.matches("\\d+")
        ? ProcessHandle.of(Long.parseLong(listed))
        : bwrap.children().findFirst();
  }

  /** The text of a file under {@code /proc/<pid>}, or nothing once the process is gone. */
  static String read(long pid, String file) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(pid), file), ISO_8859_1);
    } catch (IOException _) {
      return "";
    }
  }

  /** The JDK counts a zombie as alive, and a frozen parent never collects one. */
  static boolean isRunning(ProcessHandle process) {
    String stat = read(process.pid(), "stat");
    return process.isAlive() && !stat.isEmpty() && !stat.startsWith(") Z", stat.lastIndexOf(')'));
  }
}
