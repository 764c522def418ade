package dev.reeve.e2e.release;

import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Launcher;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.stack.Home;
import dev.reeve.stack.HomeDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A recorded home names its own path. So its user's directory is always seen at the same one, in a
 * namespace where the machine has no name either.
 */
record FixedHome(Reeve reeve) {
  static final Path USER = Path.of("/tmp/reeve-user");
  static final Path RECORDINGS = Path.of("src/test/resources/homes").toAbsolutePath();

  /** Beside the home in a recording, in place of PostgreSQL's own files. */
  static final String DUMP = "database.dump";

  private static final String ENTER =
      "hostname localhost && mkdir -p %1$s && mount --bind \"$HOME\" %1$s && HOME=%1$s exec \"$@\""
          .formatted(USER);

  /** The command line that runs a program there. */
  static List<String> inside(String... line) {
    List<String> whole =
        new ArrayList<>(
            List.of("unshare", "--map-root-user", "--mount", "--uts", "sh", "-c", ENTER, "sh"));
    whole.addAll(List.of(line));
    return whole;
  }

  Command start(String... arguments) {
    return reeve.startUnder(inside(), arguments);
  }

  /** Runs tar in the user's directory. */
  void tar(String... arguments) {
    List<String> line =
        new ArrayList<>(
            List.of(
                "tar",
                "--directory=" + reeve.machine().userHome(),
                "--use-compress-program=" + Launcher.tools().program("zstd") + " -19"));
    line.addAll(List.of(arguments));
    reeve.machine().start(line).finish().expect(0);
  }

  Path dump() {
    return reeve.machine().userHome().resolve(DUMP);
  }

  HomeDatabase database() throws IOException {
    return HomeDatabase.open(Home.at(reeve.home()), Launcher.tools(), null);
  }

  /** Runs {@code temporal workflow VERB}. */
  String workflow(Command server, String verb, String id) {
    return reeve
        .machine()
        .run(
            "env",
            "USER=tester",
            Launcher.tools().program("temporal").toString(),
            "workflow",
            verb,
            "--address=" + server.awaitOutput("Temporal +(\\S+:\\d+)"),
            "--workflow-id=" + id,
            "--output=json")
        .expect(0);
  }
}
