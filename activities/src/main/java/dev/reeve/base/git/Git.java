package dev.reeve.base.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Runs git in one directory as Reeve, without the user's configuration, hooks or identity. */
public final class Git {
  private static final String DRAFT_PREFIX = ".new-";

  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "GIT_CONFIG_GLOBAL", "/dev/null",
          "GIT_CONFIG_NOSYSTEM", "1",
          "GIT_ATTR_NOSYSTEM", "1",
          "GIT_TERMINAL_PROMPT", "0",
          "GIT_AUTHOR_NAME", "Reeve",
          "GIT_AUTHOR_EMAIL", "reeve@localhost",
          "GIT_COMMITTER_NAME", "Reeve",
          "GIT_COMMITTER_EMAIL", "reeve@localhost");

  private static final List<String> SETTINGS =
      List.of(
          "core.hooksPath=/dev/null",
          "core.fsmonitor=false",
          "maintenance.auto=false",
          "core.autocrlf=false",
          "core.quotePath=false",
          "core.splitIndex=false",
          "core.fsync=committed");
  private static final int LONGEST_OUTPUT = 64 << 20;

  /** A pipe's read or write would block a virtual thread's carrier. */
  private static final Executor PIPES = work -> Thread.ofPlatform().daemon().start(work);

  private final Path program;
  private final Path directory;
  private final Map<String, String> environment;

  public Git(Path program, Path directory) {
    this(program, directory, ENVIRONMENT);
  }

  private Git(Path program, Path directory, Map<String, String> environment) {
    this.environment = environment;
    this.program = program;
    this.directory = directory.toAbsolutePath();
  }

  /**
   * Makes the directory a repository whose first commit holds its files, unless it is one. The
   * repository is built aside and renamed into place, so a crash or a rival leaves no half of one.
   */
  public void createIfMissing(String message) {
    Path repository = directory.resolve(".git");
    if (Files.exists(repository, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try {
      Path draft = Files.createTempDirectory(directory, DRAFT_PREFIX);
      try {
        String gitDir = "--git-dir=" + draft.resolve(".git");
        run("init", "--quiet", "--template=", "--initial-branch=main", draft.toString());
        run(gitDir, "--work-tree=.", "add", "--", ".", ":!" + DRAFT_PREFIX + "*");
        run(gitDir, "--work-tree=.", "commit", "--quiet", "--allow-empty", "--message", message);
        Files.move(draft.resolve(".git"), repository);
      } finally {
        MoreFiles.deleteRecursively(draft);
      }
    } catch (IOException e) {
      if (!Files.exists(repository)) {
        throw failure("init", e.toString());
      }
    }
  }

  /** The same git, with more variables. */
  public Git with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(environment);
    all.putAll(more);
    return new Git(program, directory, all);
  }

  /**
   * Returns what git printed.
   *
   * @throws Failure {@code git_failed}, with git's own words
   */
  public String run(String... arguments) {
    return new String(feed(new byte[0], arguments).checked(), UTF_8);
  }

  /** For a command whose exit code 1 means no. Returns what it printed otherwise, stripped. */
  public Optional<String> ask(String... arguments) {
    Exit exit = feed(new byte[0], arguments);
    return exit.code == 1
        ? Optional.empty()
        : Optional.of(new String(exit.checked(), UTF_8).strip());
  }

  /** Runs git with this standard input. */
  public Exit feed(byte[] input, String... arguments) {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    SETTINGS.forEach(setting -> command.addAll(List.of("-c", setting)));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().putAll(environment);
    String name = String.join(" ", arguments);
    try {
      Process git = builder.start();
      PIPES.execute(() -> write(input, git));
      var complaint = CompletableFuture.supplyAsync(() -> complaint(git), PIPES);
      try (InputStream printed = git.getInputStream()) {
        byte[] output = printed.readNBytes(LONGEST_OUTPUT + 1);
        if (output.length > LONGEST_OUTPUT) {
          git.destroy();
          throw Failure.tooLarge("output_too_large", "git " + name + " printed more than 64 MiB.");
        }
        return new Exit(name, git.onExit().join().exitValue(), output, complaint.join());
      }
    } catch (IOException e) {
      throw failure(name, e.toString());
    }
  }

  /** How a command ended. */
  public final class Exit {
    private final String command;
    private final int code;
    private final byte[] output;
    private final String complaint;

    private Exit(String command, int code, byte[] output, String complaint) {
      this.command = command;
      this.code = code;
      this.output = output;
      this.complaint = complaint;
    }

    public int code() {
      return code;
    }

    /**
     * What it printed.
     *
     * @throws Failure {@code git_failed}, with git's own words
     */
    public byte[] checked() {
      if (code != 0) {
        throw failure(command, complaint);
      }
      return output;
    }
  }

  private static void write(byte[] input, Process git) {
    try (OutputStream stream = git.getOutputStream()) {
      stream.write(input);
    } catch (IOException _) {
      // It has ended, and its exit code says why.
    }
  }

  private static String complaint(Process git) {
    try (InputStream stream = git.getErrorStream()) {
      return new String(stream.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      return e.toString();
    }
  }

  private Failure failure(String command, String cause) {
    return Failure.unavailable(
        "git_failed", "git " + command + " failed in " + directory + ": " + cause);
  }
}
