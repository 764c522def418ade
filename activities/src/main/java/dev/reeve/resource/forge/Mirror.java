package dev.reeve.resource.forge;

import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reeve's own bare copy of a repository, from which changes are shown and pushed. Objects enter it
 * only by being hashed, and it has no hooks, attributes, replacements or grafts to mislead a diff.
 */
public final class Mirror {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final Object CREATION = new Object();

  /** A name that keeps a commit in the mirror. */
  public record Ref(String name, String commit) {}

  private final Path directory;
  private final Program git;

  Mirror(Path program, Path directory, String objectFormat) throws InterruptedException {
    this.directory = directory;
    var environment =
        Map.of(
            "GIT_DIR", directory.toString(),
            "GIT_CONFIG_NOSYSTEM", "1",
            "GIT_ATTR_NOSYSTEM", "1",
            "GIT_NO_REPLACE_OBJECTS", "1");
    git = new Program(program, directory, environment, TIMEOUT);
    synchronized (CREATION) {
      if (!Files.isDirectory(directory.resolve("objects/pack"))) {
        try {
          Files.createDirectories(directory);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        run("init", "--bare", "--template=", "--object-format=" + objectFormat);
      }
    }
  }

  /** Takes in a pack from an untrusted source. All that its objects refer to must be here. */
  public void receive(byte[] pack) throws InterruptedException {
    Program.Exit exit = git.feed(pack, "index-pack", "--stdin", "--strict");
    if (!exit.succeeded()) {
      throw Failure.invalid("bad_commits", "git refuses the commits as malformed: " + exit.err());
    }
  }

  /** The latest commits that lead to this one, which a sender need not send again. */
  public List<String> ancestors(String commit) throws InterruptedException {
    return run("rev-list", "--first-parent", "--max-count=20000", commit).lines().toList();
  }

  public boolean isAncestor(String older, String newer) throws InterruptedException {
    return git.run("merge-base", "--is-ancestor", older, newer).succeeded();
  }

  public boolean isBranchName(String name) throws InterruptedException {
    return !name.contains("\0") && git.run("check-ref-format", "refs/heads/" + name).succeeded();
  }

  public void keep(String name, String commit) throws InterruptedException {
    run("update-ref", "refs/" + name, commit + "^{commit}");
  }

  public void drop(String name) throws InterruptedException {
    run("update-ref", "-d", "refs/" + name);
  }

  /** The ref of this name, or else the first one below it. */
  public Optional<Ref> find(String name) throws InterruptedException {
    return run("for-each-ref", "--format=%(refname:lstrip=1) %(objectname)", "refs/" + name)
        .lines()
        .findFirst()
        .map(line -> line.split(" ", 2))
        .map(fields -> new Ref(fields[0], fields[1]));
  }

  Optional<String> mergeBase(String one, String other) throws InterruptedException {
    return Optional.of(git.run("merge-base", one, other))
        .filter(Program.Exit::succeeded)
        .map(exit -> exit.out().strip());
  }

  public Path directory() {
    return directory;
  }

  String run(String... arguments) throws InterruptedException {
    Program.Exit exit = git.run(arguments);
    if (!exit.succeeded()) {
      throw Failure.unavailable("git_failed", "git " + arguments[0] + " failed: " + exit.err());
    }
    return exit.out();
  }
}
