package dev.reeve.assembly;

import dev.reeve.agent.tool.ChangedFiles;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.WorkspaceListing;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.agent.workspace.JailedGit;
import dev.reeve.agent.workspace.WorktreeHook;
import dev.reeve.agent.workspace.Worktrees;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.session.Workstyle;
import dev.reeve.resource.project.Projects;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Snapshots, masks and worktrees. */
public final class WorkspaceFeature implements Feature {
  private final Projects projects;
  private final Worktrees worktrees;
  private final ChangedFiles changedFiles;

  WorkspaceFeature(Foundation foundation) {
    projects = foundation.projects();
    worktrees = worktrees(foundation);
    changedFiles =
        new ChangedFiles(
            new WorkspaceListing(foundation.resources().jails()), foundation.records().blobs());
  }

  /** Their state is on disk, so each feature may have its own. */
  static Worktrees worktrees(Foundation foundation) {
    Map<String, String> environment = foundation.resources().site().environment();
    Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    Path settings = home.resolve(environment.getOrDefault("XDG_CONFIG_HOME", ".config"));
    return new Worktrees(
        git(foundation), List.of(settings.resolve("git/config"), home.resolve(".gitconfig")));
  }

  private static JailedGit git(Foundation foundation) {
    Site site = foundation.resources().site();
    return new JailedGit(
        foundation.resources().jails(), site.tools(), site.home().resolve("git-scratch"));
  }

  @Override
  public List<Furnisher> furnishers() {
    return List.of((context, jail) -> worktrees.mounts(context.workplace()).forEach(jail::mount));
  }

  @Override
  public List<TurnHook> hooks() {
    return List.of(new WorktreeHook(worktrees));
  }

  ChangedFiles changedFiles() {
    return changedFiles;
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
    try {
      worktrees.check(projects.usable(style.project()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw Failure.unavailable("interrupted", "Reeve is stopping. Try again.");
    }
  }
}
