package dev.reeve.e2e.release;

import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Machine;
import dev.reeve.e2e.rig.Reeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("release")
class PackageTest {
  private static String archive;

  @BeforeAll
  static void pack() throws IOException, InterruptedException {
    Process dist = new ProcessBuilder("../dev", "dist").redirectErrorStream(true).start();
    List<String> said = dist.inputReader().readAllLines();
    assertThat(dist.waitFor()).as("%s", said).isZero();
    archive = said.getLast();
  }

  @Test
  void itRunsFromAnywhereThroughALinkWritesNothingThereAndNoticesDamage() throws IOException {
    try (var reeve = new Reeve()) {
      Machine machine = reeve.machine();
      Path folder = unpack(machine);
      Path link =
          Files.createSymbolicLink(
              machine.userHome().resolve("reeve"), folder.resolve("bin/reeve"));

      assertThat(machine.run(link.toString(), "--version").expect(0).strip())
          .isEqualTo(folder.getFileName().toString().replaceFirst("-", " "));
      assertThat(folder.toFile().list())
          .containsExactlyInAnyOrder(
              "bin",
              "cli",
              "docs",
              "lib",
              "LICENSE",
              "README.md",
              "CHANGELOG.md",
              "CONTRIBUTING.md");

      machine.write(folder.resolve("lib/MD5SUMS"), "0".repeat(32) + "  missing.jar\n");
      Command.Exit damaged = machine.run(link.toString(), "--version");
      damaged.expect(1);
      assertThat(damaged.err()).contains("missing.jar", "Unpack it again");
    }
  }

  @Test
  @Tag("full")
  void itPlaysTheDemoAndTakesATurn() throws IOException {
    try (var reeve = new Reeve()) {
      Machine machine = reeve.machine();
      Map<String, String> usual = Map.copyOf(machine.environment());
      String command = unpack(machine).resolve("bin/reeve").toString();
      Path project = machine.newDirectory();
      String role =
          reeve.role("chat", reeve.provider().script(calls(shell("echo hi >made")), say("Made.")));

      machine.run(command, "demo", "--yes").expect(0);
      try {
        assertThat(
                machine
                    .run(command, "run", "--dir", project.toString(), "--role", role, "Make it.")
                    .expect(0))
            .contains("Made.");
        assertThat(project.resolve("made")).hasContent("hi");
      } finally {
        machine.run(command, "down").expect(0);
        // The rig clears up with the checkout's launcher.
        machine.environment().putAll(usual);
      }
    }
  }

  /** For a user with a cache of their own, and a PATH whose Maven and Node.js only fail. */
  private static Path unpack(Machine machine) throws IOException {
    Path place = Files.createDirectory(machine.userHome().resolve("my programs"));
    machine.run("tar", "-xzf", archive, "-C", place.toString()).expect(0);
    Path programs = machine.newDirectory();
    for (String program : List.of("mvn", "node", "npm")) {
      Files.createSymbolicLink(programs.resolve(program), Path.of("/bin/false"));
    }
    machine.environment().put("PATH", programs + ":/usr/bin:/bin");
    machine.environment().put("REEVE_REHEARSE", "no");
    machine.environment().remove("XDG_CACHE_HOME");
    String[] folders = place.toFile().list();
    assertThat(folders).hasSize(1);
    return place.resolve(folders[0]);
  }
}
