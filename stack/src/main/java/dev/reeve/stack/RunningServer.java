package dev.reeve.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The Reeve process that serves a home.
 *
 * @param background whether a client command started it, and so may restart it
 */
public record RunningServer(long pid, int port, boolean background) {
  /** Set in the environment of a server that a client command starts. */
  public static final String BACKGROUND_VARIABLE = "REEVE_BACKGROUND";

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  void write(Path file) throws IOException {
    String birth = Processes.birth(pid).orElseThrow();
    PrivateFiles.replace(file, pid + " " + port + " " + background + " " + birth + "\n");
  }

  /** Empty if the recorded process is gone, even when another has its pid by now. */
  static Optional<RunningServer> read(Path file) throws IOException {
    try {
      String[] fields = Files.readString(file).strip().split(" ", -1);
      if (fields.length != 4) {
        return Optional.empty();
      }
      var server =
          new RunningServer(
              Long.parseLong(fields[0]),
              Integer.parseInt(fields[1]),
              Boolean.parseBoolean(fields[2]));
      return Processes.birth(server.pid).filter(fields[3]::equals).map(_ -> server);
    } catch (NoSuchFileException | NumberFormatException _) {
      return Optional.empty();
    }
  }
}
