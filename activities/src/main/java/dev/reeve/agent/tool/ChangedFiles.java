package dev.reeve.agent.tool;

import dev.reeve.base.blob.Blobs;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.Capability;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.FileChange;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.resource.project.Workplace;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds what a turn changed, by listing the workspace before its first write and at its end. */
public final class ChangedFiles {
  private static final Logger log = LoggerFactory.getLogger(ChangedFiles.class);

  private final WorkspaceListing listing;
  private final Blobs blobs;

  public ChangedFiles(WorkspaceListing listing, Blobs blobs) {
    this.listing = listing;
    this.blobs = blobs;
  }

  void before(Action action, JournalWriter journal, Workplace workplace)
      throws InterruptedException {
    boolean mayWrite =
        action.capabilities().contains(Capability.WRITE_FILES)
            || action.capabilities().contains(Capability.START_PROCESS);
    if (mayWrite && journal.history().workspaceScan().isEmpty()) {
      journal.append(
          new Event.WorkspaceScanned(scan(() -> workplace).map(blobs::put).orElse(null)));
      journal.commit();
    }
  }

  /**
   * Empty if that cannot be known. The workplace is asked for only if the turn may have written.
   */
  public Optional<List<FileChange>> of(History turn, Supplier<Workplace> workplace)
      throws InterruptedException {
    if (turn.workspaceScan().isEmpty()) {
      return Optional.of(List.of());
    }
    String before = turn.workspaceScan().get().digest();
    return before == null
        ? Optional.empty()
        : scan(workplace).map(after -> WorkspaceListing.changes(blobs.get(before), after));
  }

  private Optional<byte[]> scan(Supplier<Workplace> workplace) throws InterruptedException {
    try {
      return Optional.of(listing.scan(workplace.get()));
    } catch (Failure e) {
      log.warn("A workspace cannot be listed: {}", e.getMessage());
      return Optional.empty();
    }
  }
}
