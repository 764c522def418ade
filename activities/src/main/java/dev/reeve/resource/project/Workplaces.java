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

  /** The folder that holds the session's workspace, unless that is a project's own directory. */
  public static String folderOf(SessionId session, Workstyle style) {
    String sharer = style.runPlace() == null ? style.root() : style.runPlace().workspace();
    return sharer == null ? session.value() : sharer;
  }

  /** A session without a project has a scratch workspace, where a worktree would otherwise be. */
  public Workplace of(SessionId session, Workstyle style) {
    Path own = sessions.resolve(session.value());
    Path shared = sessions.resolve(folderOf(session, style));
    Project project = style.project() == null ? null : projects.here(style.project());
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
