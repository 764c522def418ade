package dev.reeve.agent.workspace;

import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Sessions;
import dev.reeve.resource.project.Projects;
import dev.reeve.resource.project.Workplace;
import dev.reeve.resource.project.Workplaces;
import dev.reeve.resource.snapshot.SessionSnapshots;
import dev.reeve.resource.snapshot.Undone;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows and undoes what a session did to its workspace. */
public final class SessionChanges {
  private final Sessions sessions;
  private final Projects projects;
  private final Workplaces workplaces;
  private final WorkspaceSnapshots snapshots;
  private final Worktrees worktrees;

  public SessionChanges(
      Sessions sessions,
      Projects projects,
      Workplaces workplaces,
      WorkspaceSnapshots snapshots,
      Worktrees worktrees) {
    this.sessions = sessions;
    this.projects = projects;
    this.workplaces = workplaces;
    this.snapshots = snapshots;
    this.worktrees = worktrees;
  }

  public <T> T patch(SessionId id, @Nullable Integer turn, SessionSnapshots.PatchReader<T> reader)
      throws InterruptedException {
    return snapshots.of(workplace(id, turn)).patch(turn, reader);
  }

  public Undone undo(SessionId id, @Nullable Integer turn, boolean force)
      throws InterruptedException {
    Workplace workplace = workplace(id, turn);
    return published(
        workplace, snapshots.of(workplace).undo(turn, force, () -> requireIdle(id, workplace)));
  }

  public Undone revert(SessionId id) throws InterruptedException {
    Workplace workplace = workplace(id, null);
    return published(workplace, snapshots.of(workplace).revert(() -> requireIdle(id, workplace)));
  }

  /** Counts the child's work among the changes of its parent's turn. */
  public void includeChild(Workplace parent, int turn, SessionId child)
      throws InterruptedException {
    snapshots.of(parent).include(turn, child.value());
  }

  private Undone published(Workplace workplace, Undone undone) throws InterruptedException {
    if (worktrees.branch(workplace).isPresent()) {
      try {
        var _ = worktrees.publish(workplace);
      } catch (Failure e) {
        throw Failure.conflict(e.code(), "The worktree is restored. " + e.getMessage());
      }
    }
    return undone;
  }

  private Workplace workplace(SessionId id, @Nullable Integer turn) {
    Session session = sessions.get(id);
    if (turn != null && (turn < 1 || turn > session.turn())) {
      throw Failure.invalid(
          "unknown_turn", "The session's turns are 1 to %d.".formatted(session.turn()));
    }
    return workplaces.of(id, session.style());
  }

  private void requireIdle(SessionId id, Workplace workplace) {
    String family = sessions.get(id).family();
    for (Session.Status status : List.of(Session.Status.RUNNING, Session.Status.WAITING)) {
      Long cursor = null;
      do {
        Page<Session> page = sessions.list(status, Paging.of(cursor, null));
        for (Session other : page.items()) {
          if (other.family().equals(family) || worksIn(other, workplace.workspace())) {
            throw Failure.conflict(
                "workspace_busy",
                "The session %1$s has a turn in this workspace. Let it end, or run `reeve sessions stop %1$s`."
                    .formatted(other.id()));
          }
        }
        cursor = page.next() == null ? null : Long.valueOf(page.next());
      } while (cursor != null);
    }
  }

  private boolean worksIn(Session session, Path workspace) {
    return !session.worktree()
        && Optional.ofNullable(session.project())
            .flatMap(projects::find)
            .map(project -> Path.of(project.path()))
            .filter(other -> other.startsWith(workspace) || workspace.startsWith(other))
            .isPresent();
  }
}
