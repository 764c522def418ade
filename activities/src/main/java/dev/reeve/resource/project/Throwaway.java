package dev.reeve.resource.project;

import com.google.common.io.MoreFiles;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Workstyle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The directories of a session that does not exist, until it is closed. */
public final class Throwaway implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Throwaway.class);

  /** As long as the ids that the command line makes, so that paths are as long as a session's. */
  private final SessionId id =
      new SessionId(
          LocalDate.now(ZoneOffset.UTC) + "_" + UUID.randomUUID().toString().substring(0, 8));

  private final Workplace workplace;

  /** With a project, the workspace is that project's own directory, and it is left alone. */
  public Throwaway(Workplaces workplaces, @Nullable String project) {
    workplace = workplaces.of(id, new Workstyle(project, false, false));
  }

  public SessionId id() {
    return id;
  }

  public Workplace workplace() {
    return workplace;
  }

  @Override
  public void close() {
    Path own = workplace.home().resolveSibling(".").normalize();
    try {
      if (Files.exists(own)) {
        MoreFiles.deleteRecursively(own);
      }
    } catch (IOException e) {
      log.warn("The directories of {} are left behind", id.value(), e);
    }
  }
}
