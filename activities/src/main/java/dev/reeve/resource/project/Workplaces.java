package dev.reeve.resource.project;

import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Workstyle;
import java.nio.file.Path;

/** Where each session's directories are on this host. */
public final class Workplaces {
  private final Path sessions;
  private final Path caches;
  private final Projects projects;

  public Workplaces(Path sessions, Path caches, Projects projects) {
    this.sessions = sessions;
    this.caches = caches;
    this.projects = projects;
  }

  /** A session without a project has a scratch workspace, where a worktree would otherwise be. */
  public Workplace of(SessionId session, Workstyle style) {
    Path own = sessions.resolve(session.value());
    String sharer = style.runPlace() == null ? style.root() : style.runPlace().workspace();
    Path shared = sharer == null ? own : sessions.resolve(sharer);
    Project project = style.project() == null ? null : projects.usable(style.project());
    return new Workplace(
        session.owner(),
        project,
        project == null || style.worktree() ? shared.resolve("workspace") : Path.of(project.path()),
        own.resolve("home"),
        own.resolve("tmp"),
        own.resolve("artifacts"),
        project == null ? shared.resolve("cache") : caches.resolve(project.name()),
        project == null && style.runPlace() != null
            ? style.runPlace().skillsOf()
            : style.project());
  }
}
