package dev.reeve.base.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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
      List.of("core.hooksPath=/dev/null", "core.fsmonitor=false", "maintenance.auto=false");

  private final Path program;
  private final Path directory;

  public Git(Path program, Path directory) {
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
        deleteTree(draft);
      }
    } catch (IOException e) {
      if (!Files.exists(repository)) {
        throw failure("init", e.toString());
      }
    }
  }

  /**
   * Returns what git printed.
   *
   * @throws Failure {@code git_failed}, with git's own words
   */
  public String run(String... arguments) {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    SETTINGS.forEach(setting -> command.addAll(List.of("-c", setting)));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().putAll(ENVIRONMENT);
    try {
      Process git = builder.start();
      git.getOutputStream().close();
      String output = new String(git.getInputStream().readAllBytes(), UTF_8);
      if (git.onExit().join().exitValue() != 0) {
        throw failure(String.join(" ", arguments), output.strip());
      }
      return output;
    } catch (IOException e) {
      throw failure(String.join(" ", arguments), e.toString());
    }
  }

  private Failure failure(String command, String cause) {
    return Failure.unavailable(
        "git_failed", "git " + command + " failed in " + directory + ": " + cause);
  }

  private static void deleteTree(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
