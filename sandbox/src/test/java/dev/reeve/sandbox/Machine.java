package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.io.TempDirDeletionStrategy;

/** A user's home with Reeve's home in it, and a project, all below one directory. */
final class Machine {
  static final Path TOOLS =
      Path.of(Objects.requireNonNull(System.getenv("REEVE_TOOLS"), "REEVE_TOOLS is not set"));

  /** JUnit warns of each link that it deletes, and a jail's copy of /etc has dozens. */
  private static final Logger CLEAN_UP =
      Logger.getLogger(TempDirDeletionStrategy.Standard.class.getName());

  static {
    CLEAN_UP.setLevel(Level.SEVERE);
  }

  record Ran(int code, String output) {}

  final Path userHome;
  final Path reeveHome;
  final Map<String, String> environment = new HashMap<>();
  final Set<Integer> ownPorts = new HashSet<>();
  final List<Mount> mounts = new ArrayList<>();
  final List<Path> hidden = new ArrayList<>();
  final Set<Integer> hostPorts = new HashSet<>();
  Path workspace;
  Network network = new Network.None();
  Duration timeout = Duration.ofSeconds(30);
  private Sandbox sandbox;

  Machine(Path root) throws IOException {
    userHome = root.toRealPath().resolve("user");
    reeveHome = userHome.resolve(".reeve with spaces " + "long".repeat(30));
    workspace = Files.createDirectories(userHome.resolve("project"));
    Files.createDirectories(reeveHome.resolve("session/home"));
    Files.createDirectories(reeveHome.resolve("session/temp"));
    environment.putAll(Map.of("HOME", userHome.toString(), "PATH", "/usr/bin:/bin"));
  }

  /** Made on first use, from the environment as it is then. */
  Sandbox sandbox() {
    if (sandbox == null) {
      sandbox =
          new Bubblewrap(
              new Sandbox.Host(
                  reeveHome, reeveHome.resolve("run"), TOOLS, environment, () -> ownPorts));
    }
    return sandbox;
  }

  JailedProcess start(String owner, String script) throws InterruptedException {
    return sandbox().start(spec(owner, script));
  }

  JailSpec spec(String owner, String script) {
    var storage =
        new JailSpec.Storage(
            workspace,
            reeveHome.resolve("session/home"),
            reeveHome.resolve("session/temp"),
            mounts,
            hidden);
    List<String> command = List.of("/bin/bash", "-c", "exec 2>&1\n" + script);
    return new JailSpec(owner, command, Map.of(), storage, network, hostPorts, timeout);
  }

  Ran inside(String script) throws InterruptedException {
    Transcript ran = Transcript.of(start("session/test", script), new byte[0], 1 << 20);
    return new Ran(ran.exit().code(), ran.stdout().text());
  }

  Ran outside(String script) throws IOException, InterruptedException {
    var builder = new ProcessBuilder("/bin/bash", "-c", script).redirectErrorStream(true);
    builder.directory(workspace.toFile()).environment().clear();
    builder.environment().putAll(environment);
    builder.environment().put("PATH", environment.get("PATH") + ":" + TOOLS.resolve("bin"));
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ran(process.waitFor(), output);
  }

  void prepare(String script) throws IOException, InterruptedException {
    Ran ran = outside("set -e\n" + script);
    assertThat(ran.code()).as(ran.output()).isZero();
  }

  String succeeds(String script) throws InterruptedException {
    Ran ran = inside("set -e\n" + script);
    assertThat(ran.code()).as(ran.output()).isZero();
    return ran.output();
  }

  /** The script fails in the jail, and not for want of a program, and then works outside. */
  void deniesOnlyInside(String script) throws IOException, InterruptedException {
    Ran ran = inside(script);
    assertThat(ran.code()).as("%s: %s", script, ran.output()).isNotIn(0, 127);
    prepare(script);
  }
}
