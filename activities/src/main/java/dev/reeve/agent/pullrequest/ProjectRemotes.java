package dev.reeve.agent.pullrequest;

import dev.reeve.base.failure.Failure;
import dev.reeve.resource.forge.Forges;
import dev.reeve.resource.forge.Remote;
import dev.reeve.resource.project.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The remotes of projects. The jail guards the settings of a repository that exists, but one that
 * an agent created could name any address, which the host would then connect to unasked.
 */
public final class ProjectRemotes {
  private final Forges forges;
  private final Path mirrors;

  public ProjectRemotes(Forges forges, Path mirrors) {
    this.forges = forges;
    this.mirrors = mirrors;
  }

  static boolean isRepository(Project project) {
    return Files.exists(Path.of(project.path(), ".git"));
  }

  /** Called before an agent works in the project. */
  void noteIfUnversioned(Project project) {
    if (!isRepository(project) && !Files.exists(mark(project))) {
      try {
        Files.createDirectories(mirrors.resolve(project.name()));
        Files.writeString(mark(project), "");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  void requireUsersOwn(Project project) {
    if (!isRepository(project)) {
      throw Failure.invalid("no_repository", project.path() + " is not a git repository's root.");
    }
    if (Files.exists(mark(project))) {
      throw Failure.invalid(
          "unchecked_repository",
          "an agent worked in %s before it was a git repository, and may have written its settings. The user must check .git/config, and then delete %s."
              .formatted(project.path(), mark(project)));
    }
  }

  Remote of(Project project, String commit) throws InterruptedException {
    return forges.remote(Path.of(project.path()), mirrors.resolve(project.name()), commit);
  }

  private Path mark(Project project) {
    return mirrors.resolve(project.name()).resolve("unchecked");
  }
}
