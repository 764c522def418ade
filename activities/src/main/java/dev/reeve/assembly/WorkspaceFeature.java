package dev.reeve.assembly;

import dev.reeve.agent.tool.ChangedFiles;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.agent.workspace.FolderCopies;
import dev.reeve.agent.workspace.JailedGit;
import dev.reeve.agent.workspace.Masks;
import dev.reeve.agent.workspace.Safekeeping;
import dev.reeve.agent.workspace.SessionChanges;
import dev.reeve.agent.workspace.WorkspaceSnapshots;
import dev.reeve.agent.workspace.WorktreeHook;
import dev.reeve.agent.workspace.Worktrees;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.host.Membership;
import dev.reeve.record.session.Workstyle;
import dev.reeve.resource.project.Projects;
import dev.reeve.resource.snapshot.Parcels;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Snapshots, masks and worktrees. */
public final class WorkspaceFeature implements Feature {
  private final Projects projects;
  private final Worktrees worktrees;
  private final Safekeeping safekeeping;
  private final FolderCopies copies;
  private final Membership self;
  private final Masks masks;
  private final SessionChanges changes;
  private final WorkspaceSnapshots snapshots;

  WorkspaceFeature(Foundation foundation) {
    JailedGit git = git(foundation);
    snapshots =
        new WorkspaceSnapshots(foundation.resources().site().home().resolve("snapshots"), git);
    projects = foundation.projects();
    worktrees = worktrees(foundation);
    safekeeping = new Safekeeping(snapshots, worktrees);
    self = foundation.cluster().self();
    copies =
        new FolderCopies(
            safekeeping,
            foundation.cluster().placements(),
            new Parcels(snapshots.all()),
            foundation.resources().site().sessions());
    masks = new Masks(snapshots, git, worktrees);
    changes =
        new SessionChanges(
            foundation.records().sessions(),
            projects,
            foundation.workplaces(),
            snapshots,
            worktrees);
  }

  public SessionChanges changes() {
    return changes;
  }

  WorkspaceSnapshots snapshots() {
    return snapshots;
  }

  /** Their state is on disk, so each feature may have its own. */
  static Worktrees worktrees(Foundation foundation) {
    Map<String, String> environment = foundation.resources().site().environment();
    Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    Path settings = home.resolve(environment.getOrDefault("XDG_CONFIG_HOME", ".config"));
    return new Worktrees(
        git(foundation), List.of(settings.resolve("git/config"), home.resolve(".gitconfig")));
  }

  static JailedGit git(Foundation foundation) {
    Site site = foundation.resources().site();
    return new JailedGit(
        foundation.resources().jails(), site.tools(), site.home().resolve("git-scratch"));
  }

  @Override
  public List<Furnisher> furnishers() {
    return List.of(
        masks, (context, jail) -> worktrees.mounts(context.workplace()).forEach(jail::mount));
  }

  @Override
  public List<TurnHook> hooks() {
    return List.of(copies, new WorktreeHook(worktrees), safekeeping);
  }

  ChangedFiles changedFiles() {
    return copies;
  }

  FolderCopies copies() {
    return copies;
  }

  /** Throws if a session could not work so. */
  void check(Workstyle style) {
    if (!style.worktree()) {
      return;
    }
    if (style.project() == null) {
      throw Failure.invalid(
          "no_repository", "A worktree needs a project. Name one that is a git repository.");
    }
    if (self.isCluster()) {
      // The repository may be on another host, whose turn then says what is wrong with it.
      return;
    }
    try {
      worktrees.check(projects.usable(style.project()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw Failure.unavailable("interrupted", "Reeve is stopping. Try again.");
    }
  }
}
