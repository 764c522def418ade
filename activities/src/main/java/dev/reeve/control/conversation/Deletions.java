package dev.reeve.control.conversation;

import com.google.common.util.concurrent.Striped;
import dev.reeve.agent.tool.Jails;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.host.Placements;
import dev.reeve.record.session.Children;
import dev.reeve.record.session.Erasure;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.snapshot.Snapshots;
import io.temporal.api.common.v1.WorkflowExecution;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import org.jooq.Condition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes a session and its descendants with all their data. Once begun, it outlasts a crash. */
public final class Deletions {
  private static final Logger log = LoggerFactory.getLogger(Deletions.class);
  private static final Duration LOOK_EVERY = Duration.ofMillis(20);
  private static final int LOOKS = 500;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Erasure erasure;
  private final Children children;
  private final Stops stops;
  private final Jails jails;
  private final SessionFolders folders;
  private final Snapshots snapshots;
  private final WorkflowRuns runs;
  private final Placements placements;
  private final Striped<Lock> underway = Striped.lazyWeakLock(64);

  public Deletions(
      Erasure erasure,
      Children children,
      Stops stops,
      Jails jails,
      SessionFolders folders,
      Snapshots snapshots,
      WorkflowRuns runs,
      Placements placements) {
    this.erasure = erasure;
    this.children = children;
    this.stops = stops;
    this.jails = jails;
    this.folders = folders;
    this.snapshots = snapshots;
    this.runs = runs;
    this.placements = placements;
  }

  public void delete(SessionId id) throws InterruptedException {
    // A stop copies a worktree's commits to its project, and wakes a waiting parent.
    stopFamily(id);
    erasure.mark(id);
    var finishing = new FutureTask<>(() -> finishUnlessUnderway(id, false));
    Thread.startVirtualThread(finishing);
    try {
      var _ = finishing.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      log.warn("{} is not wholly deleted yet: {}", id.owner(), e.toString());
      throw Failure.unavailable(
          "deletion_pending",
          "The session is closed, but not all its data is gone yet. Reeve goes on deleting it, and its log says what holds that up.");
    }
  }

  /** Deletes an idle session if its row meets the condition, which a new message may prevent. */
  public boolean deleteIf(SessionId id, Condition condition) throws InterruptedException {
    boolean marked = erasure.markIf(id, condition);
    if (marked) {
      var _ = finishUnlessUnderway(id, false);
    }
    return marked;
  }

  /** Removes a directory among the sessions' that is no session's, such as a run's workspace. */
  public void deleteDirectory(SessionId name) throws InterruptedException {
    placements.forget(name.value());
    folders.discard(folders.of(name));
    emptyTrash();
  }

  public void emptyTrash() throws InterruptedException {
    try {
      folders.emptyTrash();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For the sweep, which must not wait behind a request. */
  public void resume(SessionId id) throws InterruptedException {
    if (!finishUnlessUnderway(id, true)) {
      erasure.remind(id);
    }
  }

  private boolean finishUnlessUnderway(SessionId id, boolean resumed) throws InterruptedException {
    Lock lock = underway.get(id);
    if (!lock.tryLock(resumed ? 0 : Long.MAX_VALUE, TimeUnit.SECONDS)) {
      return false;
    }
    try {
      finish(id, resumed);
      return true;
    } finally {
      lock.unlock();
    }
  }

  /** Safe to repeat. It does nothing unless the session is marked. */
  private void finish(SessionId id, boolean resumed) throws InterruptedException {
    List<SessionId> family = new ArrayList<>();
    erasure.whileMarked(id, family::addAll);
    if (family.isEmpty()) {
      return;
    }
    family.forEach(member -> jails.reap(member.owner()));
    boolean mayHaveSnapshots =
        resumed
            || family.stream().anyMatch(member -> Files.exists(snapshots.timeline(member.value())));
    erasure.whileMarked(
        id,
        marked ->
            marked.forEach(member -> {
              folders.discard(folders.of(member));
              folders.discard(snapshots.timeline(member.value()));
            }));
    try {
      folders.emptyTrash();
      if (mayHaveSnapshots) {
        deleteSnapshots();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Set<WorkflowExecution> kept = runs.of(family);
    // Another process may have finished first, and the id be a new session's by now.
    family.clear();
    erasure.whileMarked(id, family::addAll);
    if (!family.isEmpty()) {
      kept.forEach(runs::delete);
      erasure.erase(id);
    }
  }

  private void stopFamily(SessionId id) throws InterruptedException {
    var _ = stops.endTurn(id, null);
    for (Children.Child child : children.of(id)) {
      stopFamily(child.id());
    }
  }

  private void deleteSnapshots() throws IOException, InterruptedException {
    for (int look = 0; !snapshots.deleteUnheld(); look++) {
      if (look == LOOKS) {
        throw new IOException("The snapshots are in use");
      }
      Thread.sleep(LOOK_EVERY);
    }
  }
}
