package dev.reeve.stack;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts a server's programs so that they end with Reeve, and hear nothing from its terminal. */
final class Child {
  // The death signal is armed after the fork, so Reeve may have died before it.
  private static final String UNLESS_ORPHANED = "[ \"$PPID\" = \"$0\" ] && exec \"$@\"";

  private Child() {}

  /**
   * The kernel sends the signal when the <em>thread</em> that starts the process ends, so that must
   * be a platform thread that waits for it.
   */
  static ProcessBuilder builder(
      Path directory, List<String> wrapper, String deathSignal, List<String> command) {
    List<String> line = new ArrayList<>(List.of("setsid"));
    line.addAll(wrapper);
    line.addAll(List.of("setpriv", "--pdeathsig", deathSignal, "/bin/sh", "-c", UNLESS_ORPHANED));
    line.add(Long.toString(ProcessHandle.current().pid()));
    line.addAll(command);
    var builder =
        new ProcessBuilder(line).directory(directory.toFile()).redirectInput(new File("/dev/null"));
    // No provider key reaches a server, and no PGPORT or TEMPORAL_ADDRESS of the user's steers it.
    Map<String, String> env = builder.environment();
    env.keySet().retainAll(List.of("PATH"));
    env.put("HOME", directory.toString());
    env.put("USER", "reeve"); // Temporal needs it when the user is not in /etc/passwd.
    return builder;
  }

  static void signal(Process process, String signal) throws IOException, InterruptedException {
    if (process.isAlive()) {
      new ProcessBuilder("/bin/sh", "-c", "kill -s " + signal + " " + process.pid())
          .start()
          .waitFor();
    }
  }
}
