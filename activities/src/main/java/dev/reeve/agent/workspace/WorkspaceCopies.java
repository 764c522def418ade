package dev.reeve.agent.workspace;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Workstyle;
import dev.reeve.resource.project.Project;
import dev.reeve.resource.project.Workplace;
import dev.reeve.resource.project.Workplaces;
import dev.reeve.resource.snapshot.Copy;
import dev.reeve.resource.snapshot.DurableFiles;
import dev.reeve.resource.snapshot.SecretFinder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Gives a fork files of its own, so that it never writes where its origin did. */
public final class WorkspaceCopies {
  /**
   * How the fork will work.
   *
   * @param exact whether its files are those that the turn left
   */
  public record Made(Workstyle style, boolean exact) {}

  private final Workplaces workplaces;
  private final WorkspaceSnapshots snapshots;
  private final Worktrees worktrees;

  public WorkspaceCopies(Workplaces workplaces, WorkspaceSnapshots snapshots, Worktrees worktrees) {
    this.workplaces = workplaces;
    this.snapshots = snapshots;
    this.worktrees = worktrees;
  }

  /** Fills the empty directory that is to become the fork's own. */
  public Made make(Session origin, int turn, SessionId fork, Path directory)
      throws IOException, InterruptedException {
    Workplace from = workplaces.of(new SessionId(origin.id()), origin.style());
    if (!isRepository(from.project())) {
      Path files = Files.createDirectory(directory.resolve("workspace"));
      return new Made(Workstyle.SCRATCH, snapshots.of(from).copy(turn, files, true).exact());
    }
    var style = new Workstyle(origin.project(), true, origin.pullRequest());
    Path seed = directory.resolve(Worktrees.SEED);
    Path unplanted = from.workspace().resolveSibling(Worktrees.SEED);
    boolean made = Files.isDirectory(from.workspace());
    if (!made && !Files.isDirectory(unplanted)) {
      return new Made(style, true);
    }
    Copy copy =
        (made
                ? snapshots.of(from)
                : snapshots.all().of(origin.id(), unplanted.toRealPath(), SecretFinder.NONE))
            .copy(turn, Files.createDirectory(seed), false);
    DurableFiles.write(
        directory.resolve(Worktrees.BRANCH_FILE), worktrees.forkBranch(from, fork, copy.head()));
    return new Made(style, copy.exact());
  }

  private boolean isRepository(@Nullable Project project) throws InterruptedException {
    if (project == null) {
      return false;
    }
    try {
      worktrees.check(project);
      return true;
    } catch (Failure failure) {
      if (failure.code().equals("no_repository")) {
        return false;
      }
      throw failure;
    }
  }
}
