package dev.reeve.stack;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** How one server is set up, started and stopped. */
interface Recipe {
  /**
   * What the supervisor must know about the server.
   *
   * @param portCount how many ports it must be given
   * @param readyLine what it logs once it takes requests
   * @param stopSignal what ends it without waiting for clients
   */
  record Traits(String title, int portCount, String readyLine, String stopSignal) {}

  Traits traits();

  /** Readies the directory, in whatever state a crash left it, and gives the server's command. */
  ProcessBuilder prepare(Path directory, List<Integer> ports, Path log)
      throws IOException, InterruptedException;

  /** Runs once the server is ready, before anyone learns so, and gives its address. */
  String started(Path directory, List<Integer> ports) throws IOException;
}
