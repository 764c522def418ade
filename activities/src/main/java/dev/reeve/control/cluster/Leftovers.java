package dev.reeve.control.cluster;

import com.google.common.io.MoreFiles;
import dev.reeve.agent.tool.Jails;
import dev.reeve.base.db.Ids;
import dev.reeve.base.lease.Leases;
import dev.reeve.control.conversation.SessionFolders;
import dev.reeve.record.host.Placements;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.snapshot.Snapshots;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Clears this host's disk of the folders that were deleted or have moved away.
 *
 * @param stranded where those are kept that hold work which no copy had
 */
public record Leftovers(
    Placements placements,
    Leases leases,
    SessionFolders folders,
    Snapshots snapshots,
    Jails jails,
    Path stranded) {
  private static final Logger log = LoggerFactory.getLogger(Leftovers.class);

  public void sweep() throws IOException, InterruptedException {
    Set<String> all = placements.leftovers().keySet();
    for (String folder : all) {
      clear(folder);
    }
    if (!all.isEmpty()) {
      folders.emptyTrash();
      var _ = snapshots.deleteUnheld();
    }
  }

  /** Before a folder of that name is made here again. */
  void clear(String folder) throws InterruptedException {
    if (!placements.leftovers().containsKey(folder)) {
      return;
    }
    try (var _ = leases.acquire("clear " + placements.self().host() + "/" + folder)) {
      Boolean uncopied = placements.leftovers().get(folder);
      if (uncopied == null) {
        return;
      }
      jails.reap(new SessionId(folder).owner());
      if (uncopied) {
        strand(folder);
      }
      discard(folder);
      placements.cleared(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sets the folder aside, if it is there. */
  void strand(String folder) throws IOException {
    if (exists(folder)) {
      Path kept = stranded.resolve(Ids.next(folder));
      MoreFiles.createParentDirectories(kept);
      Files.move(folders.of(new SessionId(folder)), kept);
      log.warn("{} went on without files that only this host has. They are in {}", folder, kept);
    }
  }

  boolean exists(String folder) {
    return Files.exists(folders.of(new SessionId(folder)));
  }

  void discard(String folder) {
    folders.discard(folders.of(new SessionId(folder)));
    folders.discard(snapshots.timeline(folder));
  }
}
