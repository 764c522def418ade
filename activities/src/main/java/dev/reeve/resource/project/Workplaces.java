package dev.reeve.resource.project;

import dev.reeve.record.session.SessionId;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where each session's directories are on this host. */
public final class Workplaces {
  private final Path sessions;
  private final Projects projects;

  public Workplaces(Path sessions, Projects projects) {
    this.sessions = sessions;
    this.projects = projects;
  }

  /** A session without a project has a scratch workspace. */
  public Workplace of(SessionId session, @Nullable String project) {
    Path own = sessions.resolve(session.value());
    return new Workplace(
        session.owner(),
        project == null ? own.resolve("workspace") : projects.workspace(project),
        own.resolve("home"),
        own.resolve("tmp"),
        own.resolve("artifacts"));
  }
}
