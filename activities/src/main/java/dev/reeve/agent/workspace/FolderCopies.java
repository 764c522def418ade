package dev.reeve.agent.workspace;

import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.ChangedFiles;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.Action;
import dev.reeve.record.host.CopiedObjects;
import dev.reeve.record.host.Placement;
import dev.reeve.record.host.Placement.Copy;
import dev.reeve.record.host.Placements;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Fenced;
import dev.reeve.record.journal.FileChange;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.project.Workplace;
import dev.reeve.resource.snapshot.Parcels;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jooq.exception.DataAccessException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** In a cluster, keeps a copy of what turns write in the blob store, for when this host is lost. */
public final class FolderCopies implements ChangedFiles, TurnHook {
  private static final Logger log = LoggerFactory.getLogger(FolderCopies.class);
  private static final Duration INTERVAL = Duration.ofMinutes(1);

  private record Writing(List<String> folders, Instant copiedAt) {}

  private final Safekeeping local;
  private final Placements placements;
  private final Parcels parcels;
  private final Path sessions;
  private final Map<JournalWriter, Writing> writing = new ConcurrentHashMap<>();
  private final Map<String, String> arrivals = new ConcurrentHashMap<>();

  public FolderCopies(Safekeeping local, Placements placements, Parcels parcels, Path sessions) {
    this.local = local;
    this.placements = placements;
    this.parcels = parcels;
    this.sessions = sessions;
  }

  /** Has the session's next turn here say this to its user. */
  public void announce(SessionId session, String notice) {
    arrivals.put(session.owner(), notice);
  }

  @Override
  public void opening(Turn turn) {
    String notice = arrivals.remove(turn.journal().owner());
    if (notice != null) {
      turn.notice(notice);
    }
  }

  @Override
  public void before(Action action, JournalWriter journal, Workplace workplace)
      throws InterruptedException {
    if (placements.self().isCluster() && Safekeeping.mayWrite(action)) {
      Writing open = writing.get(journal);
      if (open == null || open.copiedAt().plus(INTERVAL).isBefore(Instant.now())) {
        List<String> folders = foldersOf(workplace);
        // First, so that a turn which shares a folder cannot call its copy current meanwhile.
        writing.putIfAbsent(journal, new Writing(folders, Instant.MIN));
        for (String folder : folders) {
          if (!placements.beginWriting(folder)) {
            throw new InterruptedException("Another host has taken " + folder);
          }
          if (open != null) {
            var _ = copy(folder);
          }
        }
        writing.put(journal, new Writing(folders, Instant.now()));
      }
    }
    local.before(action, journal, workplace);
  }

  @Override
  public void leaving(JournalWriter journal) {
    Writing open = writing.remove(journal);
    if (open != null) {
      try {
        journal.commit();
        copy(open.folders(), journal);
      } catch (Fenced | DataAccessException e) {
        log.debug("{} is left without a last copy: {}", journal.owner(), e.getMessage());
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public Optional<List<FileChange>> of(JournalWriter turn, Supplier<Workplace> workplace)
      throws InterruptedException {
    if (!placements.self().isCluster() || turn.history().workspaceScan().isEmpty()) {
      return local.of(turn, workplace);
    }
    if (placements.isElsewhere(SessionId.ofOwner(turn.owner()).orElseThrow().value())) {
      return Optional.empty();
    }
    Optional<List<FileChange>> changes = local.of(turn, workplace);
    try {
      // A turn that was stopped, or that wrote only before a crash, made no copy as it left.
      List<String> behind = placements.behind();
      copy(foldersOf(workplace.get()).stream().filter(behind::contains).toList(), turn);
    } catch (Failure e) {
      log.debug("{} is left without a last copy: {}", turn.owner(), e.getMessage());
    }
    return changes;
  }

  /** Copies folders that something other than a turn has changed. */
  public void changed(List<String> folders) throws InterruptedException {
    for (String folder : folders) {
      if (placements.beginWriting(folder)) {
        var _ = copy(folder);
      }
    }
  }

  /** Copies what the turns that were cut off wrote, before this worker goes. */
  public void flush() throws InterruptedException {
    writing.clear();
    // Another worker of this host may be writing.
    boolean atRest = placements.self().isLastWorker();
    for (String folder : placements.behind()) {
      var _ = copy(folder, atRest);
    }
  }

  private void copy(List<String> folders, JournalWriter journal) throws InterruptedException {
    for (String folder : folders) {
      copy(folder).map(Event.Notice::new).ifPresent(journal::append);
    }
  }

  private Optional<String> copy(String folder) throws InterruptedException {
    return copy(folder, true);
  }

  /** Returns what a person should know, if it could not be copied. */
  private Optional<String> copy(String folder, boolean atRest) throws InterruptedException {
    Placement seen = placements.find(folder).filter(placements::isHere).orElse(null);
    if (seen == null || seen.copy() == Copy.NEVER) {
      return Optional.empty();
    }
    try {
      boolean copied =
          parcels.pack(
              sessions.toRealPath().resolve(folder),
              new CopiedObjects(placements, folder),
              parcel -> placements.copied(folder, parcel));
      if (copied && atRest && !isBeingWritten(folder)) {
        placements.settle(seen, Copy.CURRENT);
      }
      return Optional.empty();
    } catch (Failure | IOException | UncheckedIOException e) {
      placements.settle(seen, Copy.NONE);
      log.warn("The folder {} cannot be copied: {}", folder, e.getMessage());
      return Optional.of(
          "The workspace has no copy, so it can only go on on the host %s. %s"
              .formatted(seen.host(), e.getMessage()));
    }
  }

  private boolean isBeingWritten(String folder) {
    return writing.values().stream().anyMatch(open -> open.folders().contains(folder));
  }

  /** None for a project's own directory, whose sessions never move. */
  private static List<String> foldersOf(Workplace workplace) {
    return WorkspaceSnapshots.isInPlace(workplace)
        ? List.of()
        : Stream.of(workplace.workspace(), workplace.home())
            .map(inside -> inside.getName(inside.getNameCount() - 2).toString())
            .distinct()
            .toList();
  }
}
