package dev.reeve.record.session;

import org.jspecify.annotations.Nullable;

/**
 * Where a session works, which its first message fixes.
 *
 * @param project null for a scratch workspace
 * @param worktree whether it has a git worktree and branch of its own, and not the project's
 *     directory
 * @param pullRequest whether each turn's work is to end in a pull request
 * @param root for a child, the topmost of its ancestors, whose workspace it shares
 * @param runPlace for a step of a run, or a child of one
 */
public record Workstyle(
    @Nullable String project,
    boolean worktree,
    boolean pullRequest,
    @Nullable String root,
    @Nullable RunPlace runPlace) {
  public static final Workstyle SCRATCH = new Workstyle(null, false, false);

  public Workstyle(
      @Nullable String project, boolean worktree, boolean pullRequest, @Nullable String root) {
    this(project, worktree, pullRequest, root, null);
  }

  public Workstyle(@Nullable String project, boolean worktree, boolean pullRequest) {
    this(project, worktree, pullRequest, null);
  }
}
