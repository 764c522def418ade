package dev.reeve.agent.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.ChangedFiles;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.Capability;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Fenced;
import dev.reeve.record.journal.FileChange;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.resource.project.Workplace;
import dev.reeve.resource.snapshot.RawPaths;
import dev.reeve.resource.snapshot.SessionSnapshots;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jooq.exception.DataAccessException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Snapshots the workspace before a turn writes, and again whenever it ends or parks. */
public final class Safekeeping implements ChangedFiles, TurnHook {
  private static final Logger log = LoggerFactory.getLogger(Safekeeping.class);

  private final WorkspaceSnapshots snapshots;
  private final Worktrees worktrees;
  private final Map<JournalWriter, Workplace> running = new ConcurrentHashMap<>();
  private final Set<JournalWriter> writing = ConcurrentHashMap.newKeySet();

  public Safekeeping(WorkspaceSnapshots snapshots, Worktrees worktrees) {
    this.snapshots = snapshots;
    this.worktrees = worktrees;
  }

  @Override
  public void opening(Turn turn) throws InterruptedException {
    running.put(turn.journal(), turn.workplace());
    SessionSnapshots session = snapshots.of(turn.workplace());
    session.recover();
    List<String> news = session.news();
    if (!news.isEmpty()) {
      turn.journal().append(new Event.AgentTold(String.join("\n", news)));
      turn.journal().commit();
      session.told();
    }
  }

  @Override
  public void before(Action action, JournalWriter journal, Workplace workplace)
      throws InterruptedException {
    if (!mayWrite(action)) {
      return;
    }
    if (!writing.contains(journal)) {
      begin(journal, workplace);
    }
    if (action instanceof Action.OnFile file) {
      String path = RawPaths.of(file.shownPath().toString());
      if (SecretFile.mayBeAt(path)) {
        snapshots.of(workplace).writes(path);
      }
    }
  }

  static boolean mayWrite(Action action) {
    return action instanceof Action.Spawn
        || action.capabilities().contains(Capability.WRITE_FILES)
        || action.capabilities().contains(Capability.START_PROCESS);
  }

  private void begin(JournalWriter journal, Workplace workplace) throws InterruptedException {
    if (workplace.project() == null) {
      createScratch(workplace.workspace());
    }
    journal.checkClaim();
    SessionSnapshots.Taken taken = snapshots.of(workplace).begin(journal.turn());
    if (journal.history().workspaceScan().isEmpty()) {
      journal.append(new Event.WorkspaceScanned(taken.id()));
      warnOfGaps(journal, workplace, taken);
      journal.commit();
    }
    writing.add(journal);
  }

  private static void createScratch(Path workspace) {
    try {
      Files.createDirectories(workspace);
    } catch (IOException e) {
      throw Failure.unavailable("snapshot_failed", "The workspace cannot be created: " + e);
    }
  }

  private static void warnOfGaps(
      JournalWriter journal, Workplace workplace, SessionSnapshots.Taken taken) {
    if (!taken.unreadable().isEmpty()) {
      journal.append(
          new Event.Notice(
              "Undo cannot restore what Reeve may not read: "
                  + RawPaths.summary(taken.unreadable())));
    }
    if (Files.isRegularFile(workplace.workspace().resolve(".git"), NOFOLLOW_LINKS)) {
      journal.append(
          new Event.Notice(
              "This workspace's git repository lies outside it. Undo restores its files, but not its"
                  + " index, branches or history."));
    }
  }

  @Override
  public void leaving(JournalWriter journal) {
    writing.remove(journal);
    Workplace workplace = running.remove(journal);
    if (workplace == null || journal.history().workspaceScan().isEmpty()) {
      return;
    }
    try {
      // Whoever holds the turn now may be writing.
      journal.commit();
      snapshots.of(workplace).rest(journal.turn());
    } catch (Fenced | Failure | DataAccessException | UncheckedIOException e) {
      log.debug("{} is left without a last snapshot: {}", journal.owner(), e.getMessage());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public Optional<List<FileChange>> of(JournalWriter turn, Supplier<Workplace> workplace)
      throws InterruptedException {
    if (turn.history().workspaceScan().isEmpty()) {
      return Optional.of(List.of());
    }
    try {
      Workplace place = workplace.get();
      SessionSnapshots session = snapshots.of(place);
      turn.checkClaim();
      // A stopped turn never got to leave.
      if (session.rest(turn.turn()) && place.isWorktree()) {
        WorktreeHook.publish(worktrees, place, turn);
      }
      List<String> secrets = session.usersSecrets(turn.turn());
      if (!secrets.isEmpty()) {
        turn.append(
            new Event.Notice(
                "These got a secret during the turn, which may be yours. The diff leaves them out, and undo keeps the new ones: "
                    + RawPaths.summary(secrets)));
      }
      Optional<List<FileChange>> changes = session.changedFiles(turn.turn());
      snapshots.tidyLater();
      return changes;
    } catch (Failure e) {
      log.warn("The changes of {} cannot be listed: {}", turn.owner(), e.getMessage());
      return Optional.empty();
    }
  }
}
