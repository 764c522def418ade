package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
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
import java.util.stream.Stream;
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
  ContainerSettings declared;
  private Sandbox sandbox;

  Machine(Path root) throws IOException {
    this(root, Kind.BWRAP);
  }

  Machine(Path root, Kind kind) throws IOException {
    userHome = root.toRealPath().resolve("user");
    reeveHome = userHome.resolve(".reeve with spaces " + "long".repeat(30));
    workspace = Files.createDirectories(userHome.resolve("project"));
    Files.createDirectories(reeveHome.resolve("session/home"));
    Files.createDirectories(reeveHome.resolve("session/temp"));
    environment.putAll(Map.of("HOME", userHome.toString(), "PATH", "/usr/bin:/bin"));
    if (kind == Kind.PODMAN) {
      environment.put("PATH", Podman.path());
      declared = Podman.PLAIN;
    }
  }

  /** Made on first use, from the environment as it is then. */
  Sandbox sandbox() {
    if (sandbox == null) {
      var host =
          new Sandbox.Host(reeveHome, reeveHome.resolve("run"), TOOLS, environment, () -> ownPorts);
      sandbox = declared == null ? new Bubblewrap(host) : new Containers(host, declared);
    }
    return sandbox;
  }

  /** It has a file for each jail that has not ended. */
  Path records() {
    return reeveHome.resolve("run/jails").resolve(declared == null ? "running" : "containers");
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

  /** Each script fails in the jail, and not for want of a program. */
  void denies(String... scripts) throws InterruptedException {
    String codes =
        succeeds(
            Stream.of(scripts)
                .map(script -> "(%s) > /dev/null 2>&1; echo $?\n".formatted(script))
                .collect(joining("", "set +e\n", "")));
    List<String> lines = codes.lines().toList();
    assertThat(lines).hasSameSizeAs(scripts);
    for (int i = 0; i < scripts.length; i++) {
      assertThat(lines.get(i)).as(scripts[i]).isNotIn("0", "127");
    }
  }

  /** The same, after which each works outside. */
  void deniesOnlyInside(String... scripts) throws IOException, InterruptedException {
    denies(scripts);
    for (String script : scripts) {
      prepare(script);
    }
  }
}
