package dev.reeve.control.conversation;

import dev.reeve.agent.workspace.WorkspaceCopies;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.session.Branchings;
import dev.reeve.record.session.RoleCheck;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Starts a new session from the end of one of another's turns. */
public final class Forks {
  /**
   * A new fork.
   *
   * @param exactFiles false if that turn's snapshot is gone, so that it got later files
   */
  public record Forked(Session session, boolean exactFiles) {}

  private final Sessions sessions;
  private final Branchings branchings;
  private final WorkspaceCopies copies;
  private final SessionFolders folders;
  private final RoleCheck checkRole;

  public Forks(
      Sessions sessions,
      Branchings branchings,
      WorkspaceCopies copies,
      SessionFolders folders,
      RoleCheck checkRole) {
    this.sessions = sessions;
    this.branchings = branchings;
    this.copies = copies;
    this.folders = folders;
    this.checkRole = checkRole;
  }

  /** By default it is from the last turn that ended, and keeps the runtime. */
  public Forked fork(
      SessionId originId, @Nullable Integer atTurn, SessionId id, @Nullable String runtime)
      throws IOException, InterruptedException {
    Session origin = sessions.get(originId);
    int turn = endedTurn(origin, atTurn);
    if (sessions.find(id).isPresent()) {
      throw Branchings.taken(id);
    }
    if (runtime != null) {
      checkRole.require(origin.role(), runtime);
    }
    Session source = whoTook(origin, turn);
    Path draft = folders.newDraft();
    try {
      WorkspaceCopies.Made made = copies.make(source, turn, id, draft);
      boolean exact =
          made.exact() && (source.forkedAtTurn() == null || turn >= source.forkedAtTurn());
      String note =
          "[Reeve] This conversation is now a fork. You work in %s, on a copy of the files %s, without build output. The earlier workspace and any children are out of reach."
              .formatted(
                  folders.of(id).resolve("workspace"),
                  exact ? "as you left them" : "from some later time");
      branchings.store(
          new Branchings.Fork(id, originId, turn, made.style(), runtime, note),
          () -> folders.install(draft, id));
      return new Forked(sessions.get(id), exact);
    } finally {
      if (Files.exists(draft)) {
        folders.discard(draft);
        folders.emptyTrash();
      }
    }
  }

  /** The session whose snapshots hold that turn. */
  public SessionId source(SessionId originId, @Nullable Integer atTurn) {
    Session origin = sessions.get(originId);
    return new SessionId(whoTook(origin, endedTurn(origin, atTurn)).id());
  }

  private static int endedTurn(Session origin, @Nullable Integer wanted) {
    int last = origin.status() == Session.Status.IDLE ? origin.turn() : origin.turn() - 1;
    if (last < 1) {
      throw Failure.conflict(
          "no_ended_turn", "No turn of this session has ended yet. Let it end, or stop it.");
    }
    if (wanted != null && (wanted < 1 || wanted > last)) {
      throw Failure.invalid("unknown_turn", "The turns that have ended are 1 to " + last + ".");
    }
    return wanted == null ? last : wanted;
  }

  /** The snapshots of a turn that a fork inherited are its origin's. */
  private Session whoTook(Session session, int turn) {
    return session.forkedFrom() != null
            && session.forkedAtTurn() != null
            && turn <= session.forkedAtTurn()
        ? sessions
            .find(new SessionId(session.forkedFrom()))
            .map(origin -> whoTook(origin, turn))
            .orElse(session)
        : session;
  }
}
