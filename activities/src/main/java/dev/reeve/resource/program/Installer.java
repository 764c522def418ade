package dev.reeve.resource.program;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Installs a CLI's pinned binary with npm, which brings the user's own registry, proxy and
 * credentials. No script of the package runs.
 */
public final class Installer {
  private static final Duration TIMEOUT = Duration.ofMinutes(15);
  private static final int QUOTED_LINES = 6;

  private final Programs programs;
  private final Path directory;
  private final Path tools;
  private final Map<String, String> environment;

  /** A file lock keeps other processes out, but not this one's other threads. */
  private final ReentrantLock installing = new ReentrantLock();

  /**
   * @param tools the prefix whose npm serves a user who has none
   */
  public Installer(Programs programs, Path directory, Path tools, Map<String, String> environment) {
    this.programs = programs;
    this.directory = directory;
    this.tools = tools;
    this.environment = environment;
  }

  /**
   * Does nothing if the pinned version is there. It appears whole or not at all.
   *
   * @throws Failure {@code install_failed}
   */
  public Program install(Cli cli) throws InterruptedException {
    installing.lockInterruptibly();
    try (var lockFile =
            FileChannel.open(Files.createDirectories(directory).resolve("lock"), CREATE, WRITE);
        var _ = lockFile.lock()) {
      Path target = programs.pinnedDirectory(cli);
      if (Launchers.packagedIn(cli, target).isEmpty()) {
        installAs(cli, target);
      }
      return programs.require(cli);
    } catch (IOException e) {
      throw failed(cli, e.toString());
    } finally {
      installing.unlock();
    }
  }

  private void installAs(Cli cli, Path target) throws IOException, InterruptedException {
    Path draft = directory.resolve("draft");
    remove(draft);
    try {
      runNpm(cli, Files.createDirectory(draft));
      Path binary =
          Launchers.packagedIn(cli, draft)
              .orElseThrow(() -> failed(cli, "the package has no " + cli.binaryInPackage() + "."));
      var _ = programs.version(new Program(cli, binary, Program.Source.REEVE));
      remove(target);
      MoreFiles.createParentDirectories(target);
      Files.move(draft, target);
    } finally {
      remove(draft);
    }
  }

  private void runNpm(Cli cli, Path draft) throws IOException, InterruptedException {
    Path npm = programs.onPath("npm").findFirst().orElse(tools.resolve("bin/npm"));
    Path log = directory.resolve("npm.log");
    var command =
        new ProcessBuilder(
                List.of(
                    npm.toString(),
                    "install",
                    "--prefix=" + draft,
                    "--global=false",
                    "--ignore-scripts",
                    "--no-audit",
                    "--no-fund",
                    "--loglevel=error",
                    cli.npmSpec()))
            .directory(draft.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    command.environment().clear();
    command.environment().putAll(environment);
    command.environment().merge("PATH", tools.resolve("bin").toString(), (a, b) -> a + ":" + b);
    Process process = command.start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(TIMEOUT)) {
        throw failed(cli, "npm did not finish in " + TIMEOUT.toMinutes() + " minutes.");
      }
    } finally {
      process.destroyForcibly();
    }
    if (process.exitValue() != 0) {
      String said = new String(Files.readAllBytes(log), UTF_8);
      throw failed(cli, "\n" + said.lines().limit(QUOTED_LINES).collect(joining("\n")));
    }
  }

  private static void remove(Path tree) throws IOException {
    if (Files.exists(tree)) {
      MoreFiles.deleteRecursively(tree, ALLOW_INSECURE);
    }
  }

  private static Failure failed(Cli cli, String cause) {
    return Failure.unavailable(
        "install_failed",
        "%s %s could not be installed: %s".formatted(cli.title(), cli.pinnedVersion(), cause));
  }
}
