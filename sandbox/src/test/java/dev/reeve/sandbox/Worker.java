package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Another Reeve process. It starts a jail, passes on its first line, and waits. */
final class Worker {
  private Worker() {}

  public static void main(String[] arguments) throws Exception {
    var machine = new Machine(Path.of(arguments[0]), Kind.valueOf(arguments[3]));
    if (machine.declared == null) {
      machine.sandbox().probe();
    }
    try (JailedProcess jail = machine.start(arguments[1], arguments[2])) {
      System.out.println(firstLine(jail.stdout()));
      System.in.read();
    }
  }

  static Process start(List<String> wrapper, Path root, Kind kind, String owner, String script)
      throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(
        List.of(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-Dslf4j.internal.verbosity=ERROR",
            "-D" + Podman.PROPERTY + "=" + System.getProperty(Podman.PROPERTY),
            "-cp",
            System.getProperty("java.class.path"),
            Worker.class.getName(),
            root.toString(),
            owner,
            script,
            kind.name()));
    return new ProcessBuilder(command).redirectErrorStream(true).start();
  }

  static String firstLine(InputStream stream) throws IOException {
    return new BufferedReader(new InputStreamReader(stream, UTF_8)).readLine();
  }
}
