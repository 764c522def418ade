package dev.reeve.resource.project;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The directories of one session. Each but the cache is at the same path in the jail as on the
 * host, and all but a project's own directory are created on first use.
 *
 * @param owner whose processes run here, such as {@code session/fix-1}
 * @param project null for a scratch workspace
 * @param cache for package managers; a project's is shared by its sessions and outlasts them
 * @param skillsOf the project whose skills it has
 */
public record Workplace(
    String owner,
    @Nullable Project project,
    Path workspace,
    Path home,
    Path temp,
    Path artifacts,
    Path cache,
    @Nullable String skillsOf) {
  public Workplace(
      String owner,
      @Nullable Project project,
      Path workspace,
      Path home,
      Path temp,
      Path artifacts,
      Path cache) {
    this(
        owner,
        project,
        workspace,
        home,
        temp,
        artifacts,
        cache,
        project == null ? null : project.name());
  }

  public @Nullable String projectName() {
    return project == null ? null : project.name();
  }

  public boolean isOutput(Path file) {
    return file.normalize().startsWith(artifacts);
  }

  /** Whether the workspace is the session's own git worktree of its project. */
  public boolean isWorktree() {
    return project != null && !workspace.toString().equals(project.path());
  }
}
