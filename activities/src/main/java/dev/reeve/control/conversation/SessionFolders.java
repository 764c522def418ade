package dev.reeve.control.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.common.io.MoreFiles;
import dev.reeve.base.db.Ids;
import dev.reeve.record.session.SessionId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * The directory that holds each session's own. Names in it that start with a dot are no session's.
 */
public final class SessionFolders {
  private static final String TRASH = ".trash";
  private static final String DRAFTS = ".drafts";
  private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

  /**
   * An agent may leave read-only directories, and trees deeper than a path can name. Files keep
   * their modes, since some are hard links into the user's repository.
   */
  private static final String REMOVE =
      "find \"$1\" -xdev -type d ! -perm -u=rwx -execdir chmod u+rwx {} ';'; rm -rf --one-file-system -- \"$1\"";

  private final Path sessions;

  public SessionFolders(Path sessions) {
    this.sessions = sessions;
  }

  public Path of(SessionId id) {
    return sessions.resolve(id.value());
  }

  public Path newDraft() throws IOException {
    return Files.createTempDirectory(Files.createDirectories(sessions.resolve(DRAFTS)), "");
  }

  /** Makes the draft the session's directory, in one step. */
  public void install(Path draft, SessionId id) {
    discard(of(id));
    move(draft, of(id));
  }

  /** Takes the path out of use in one step, if it exists. */
  public void discard(Path path) {
    if (Files.exists(path, NOFOLLOW_LINKS)) {
      move(path, sessions.resolve(TRASH).resolve(Ids.next("old")));
    }
  }

  public void discardArtifacts(SessionId id) {
    discard(of(id).resolve("artifacts"));
  }

  /** Removes what was discarded, and the drafts that a crash left. It follows no link. */
  public synchronized void emptyTrash() throws IOException, InterruptedException {
    for (Path draft : MoreFiles.listFiles(Files.createDirectories(sessions.resolve(DRAFTS)))) {
      if (draft.toFile().lastModified() < System.currentTimeMillis() - ABANDONED_AFTER.toMillis()) {
        discard(draft);
      }
    }
    for (Path old : MoreFiles.listFiles(Files.createDirectories(sessions.resolve(TRASH)))) {
      var remover =
          new ProcessBuilder("/bin/sh", "-c", REMOVE, "sh", old.toString())
              .redirectErrorStream(true);
      remover.environment().clear();
      remover.environment().put("PATH", "/usr/bin:/bin");
      Process process = remover.start();
      String complaint = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new IOException(complaint.lines().findFirst().orElse(old + " cannot be removed"));
      }
    }
  }

  private static void move(Path from, Path to) {
    try {
      MoreFiles.createParentDirectories(to);
      Files.move(from, to, ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
