package dev.reeve.resource.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A workspace with its snapshots, on which scripts stand in for the user and the agent. */
final class Workbench implements AutoCloseable {
  static final String REPOSITORY =
      """
      git init -q -b main; mkdir src; seq 20 > src/a.txt; echo b > b.txt
      printf '*.log\\nnode_modules/\\nbuild/\\n' > .gitignore; git add .; git commit -qm first
      """;

  /** Every path with its type, mode, target and content, by other means than ours. */
  private static final String LISTING =
      """
      find . -mindepth 1 -printf '%p %y %m %l\\0' | sort -z | cat -v | sed 's/\\^@/\\n/g'
      find . -type f -print0 | sort -z | xargs -0r sha256sum | cat -v
      """;

  final Path root = Files.createTempDirectory("snapshots").toRealPath();
  final Path workspace = Files.createDirectory(root.resolve("work"));
  final Path store = root.resolve("store");

  /** With the clock ahead, every file is old enough for the stat cache. */
  final Snapshots snapshots;

  final SessionSnapshots session;
  private int turns;

  Workbench(Duration clockAhead) throws IOException {
    snapshots = new Snapshots(store, _ -> index(), Clock.offset(Clock.systemUTC(), clockAhead));
    session = snapshots.of("a", workspace, SecretFinder.NONE);
  }

  Workbench() throws IOException {
    this(Duration.ZERO);
  }

  /** The session as another process sees it. */
  SessionSnapshots restarted() {
    return new Snapshots(store, _ -> index(), Clock.systemUTC())
        .of("a", workspace, SecretFinder.NONE);
  }

  List<String> turn(String script) throws InterruptedException {
    var _ = session.begin(++turns);
    run(script);
    var _ = session.rest(turns);
    return session.changedFiles(turns).orElseThrow().stream()
        .map(file -> file.kind() + " " + file.path())
        .toList();
  }

  Undone undo(@Nullable Integer turn, boolean force) throws InterruptedException {
    return session.undo(turn, force, () -> {});
  }

  String listing() {
    return run(LISTING);
  }

  String run(String script) {
    var builder =
        new ProcessBuilder("/bin/bash", "-ec", script)
            .directory(workspace.toFile())
            .redirectErrorStream(true);
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "PATH", System.getenv("REEVE_TOOLS") + "/bin:/usr/bin:/bin",
                "GIT_CONFIG_NOSYSTEM", "1",
                "GIT_AUTHOR_NAME", "Tester",
                "GIT_COMMITTER_NAME", "Tester",
                "EMAIL", "tester@example.org"));
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue()).as("%s%n%s", script, output).isZero();
      return output.strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private GitIndex index() {
    if (!Files.exists(workspace.resolve(".git/HEAD"))) {
      return GitIndex.NONE;
    }
    List<String> lines =
        run("git ls-files -sv | sha256sum; [[ -p .gitignore ]] || git ls-files -ci --exclude-standard")
            .lines()
            .toList();
    return new GitIndex(lines.getFirst(), lines.subList(1, lines.size()));
  }

  @Override
  public void close() {
    run("chmod -R u+rwx ..; rm -rf \"${PWD%/work}\"");
  }
}
