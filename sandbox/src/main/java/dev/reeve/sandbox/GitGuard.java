package dev.reeve.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Keeps an agent from changing what git would run on the host. A mount point cannot be renamed or
 * removed, so each protected path is mounted read-only and each directory above it onto itself.
 */
final class GitGuard {
  private final Path workspace;
  private final List<Path> writable;
  private final Path reeveHome;
  private final Map<Path, Mount> mounts = new LinkedHashMap<>();
  private final List<Path> repositories = new ArrayList<>();

  /** All paths are real. {@code writable} is all that the agent can write. */
  GitGuard(Path workspace, List<Path> writable, Path reeveHome) {
    this.workspace = workspace;
    this.writable = writable;
    this.reeveHome = reeveHome;
  }

  List<Mount> protect() throws IOException {
    Path dotGit = workspace.resolve(".git");
    if (Files.isDirectory(dotGit, NOFOLLOW_LINKS)) {
      protectRepository(dotGit);
    } else if (Files.isRegularFile(dotGit, NOFOLLOW_LINKS)) {
      freeze(dotGit);
      String pointer = GitSettings.read(dotGit).text().strip();
      Optional<Path> directory = resolve(workspace, pointer.replaceFirst("^gitdir: ", ""));
      if (directory.isPresent()) {
        protectElsewhere(Route.real(directory.get()));
      }
    }
    sweep();
    return List.copyOf(mounts.values());
  }

  /**
   * A {@code commondir} file makes git take its configuration and hooks from elsewhere. git never
   * writes one here, and no mount can forbid a name that does not exist, so it is moved aside.
   */
  void sweep() throws IOException {
    for (Path repository : repositories) {
      Path redirect = repository.resolve("commondir");
      if (Files.exists(redirect, NOFOLLOW_LINKS) && Route.isDirect(repository)) {
        try {
          Files.move(redirect, repository.resolve("commondir.refused-" + UUID.randomUUID()));
        } catch (NoSuchFileException _) {
          // A jail that ended at the same moment moved it.
        }
      }
    }
  }

  /** The pointer may be the agent's work, so it counts only if the repository points back. */
  private void protectElsewhere(Path directory) throws IOException {
    if (directory.startsWith(reeveHome) || writable.stream().anyMatch(directory::startsWith)) {
      return;
    }
    Path parent = Route.parent(directory);
    String back = GitSettings.read(directory.resolve("gitdir")).text().strip();
    if (parent.endsWith("worktrees") && leadsTo(directory, back, workspace.resolve(".git"))) {
      protectRepository(Route.parent(parent));
      pin(directory);
      freeze(directory.resolve("commondir"));
      freeze(directory.resolve("gitdir"));
      protectSettings(directory.resolve("config.worktree"));
      freeze(directory.resolve("modules"));
    } else if (GitSettings.read(directory.resolve("config")).values("core", "worktree").stream()
        .anyMatch(tree -> leadsTo(directory, tree, workspace))) {
      protectRepository(directory);
    }
  }

  private void protectRepository(Path repository) throws IOException {
    repositories.add(repository);
    pin(repository);
    // A link cannot be held in place by a mount.
    if (Stream.of("hooks", "config", "config.worktree", "modules", "worktrees")
        .anyMatch(name -> Files.isSymbolicLink(repository.resolve(name)))) {
      freeze(repository);
      Path hooks = Route.real(repository.resolve("hooks"));
      if (pinParents(hooks)) {
        freeze(hooks);
      }
    }
    freezeDirectory(repository.resolve("hooks"));
    freeze(repository.resolve("modules"));
    freeze(repository.resolve("worktrees"));
    GitSettings settings = protectSettings(repository.resolve("config"));
    if (!settings.values("extensions", "worktreeConfig").isEmpty()) {
      protectSettings(repository.resolve("config.worktree"));
    }
  }

  private GitSettings protectSettings(Path file) throws IOException {
    if (mounts.containsKey(file)) {
      return new GitSettings("");
    }
    create(file, false);
    freeze(file);
    GitSettings settings = GitSettings.read(file);
    for (String value : settings.values("core", "hooksPath")) {
      Optional<Path> hooks = resolve(workspace, value);
      if (hooks.isPresent() && pinParents(hooks.get())) {
        freezeDirectory(hooks.get());
      }
    }
    for (String section : List.of("include", "includeIf")) {
      for (String value : settings.values(section, "path")) {
        Optional<Path> included = resolve(Route.parent(file), value);
        if (included.isPresent() && pinParents(included.get())) {
          protectSettings(included.get());
        }
      }
    }
    return settings;
  }

  /** Whether the path lies in the workspace, with real directories all the way to it. */
  private boolean pinParents(Path path) throws IOException {
    if (!path.startsWith(workspace) || path.equals(workspace)) {
      return false;
    }
    Path parent = Route.parent(path);
    if (parent.equals(workspace)) {
      return true;
    }
    if (!pinParents(parent)) {
      return false;
    }
    create(parent, true);
    if (!Files.isDirectory(parent, NOFOLLOW_LINKS)) {
      return false;
    }
    pin(parent);
    return true;
  }

  private void freezeDirectory(Path directory) throws IOException {
    create(directory, true);
    freeze(directory);
  }

  private void freeze(Path path) {
    if (Route.isDirect(path)) {
      mounts.put(path, Mount.readOnly(path));
    }
  }

  private void pin(Path directory) {
    mounts.putIfAbsent(directory, Mount.writable(directory));
  }

  /** Only what exists can be mounted. To git, an empty one is the same as none. */
  private void create(Path path, boolean directory) throws IOException {
    if (Files.exists(path, NOFOLLOW_LINKS)) {
      return;
    }
    try {
      var _ = directory ? Files.createDirectory(path) : Files.createFile(path);
    } catch (FileAlreadyExistsException _) {
      // Another jail is starting too.
    } catch (AccessDeniedException _) {
      freeze(Route.parent(path));
    }
  }

  private static boolean leadsTo(Path from, String text, Path expected) {
    return resolve(from, text).map(Route::real).filter(expected::equals).isPresent();
  }

  private static Optional<Path> resolve(Path from, String text) {
    try {
      return text.isEmpty() || text.startsWith("~")
          ? Optional.empty()
          : Optional.of(from.resolve(text).normalize());
    } catch (InvalidPathException _) {
      return Optional.empty();
    }
  }
}
