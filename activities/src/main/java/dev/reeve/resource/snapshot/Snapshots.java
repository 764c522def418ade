package dev.reeve.resource.snapshot;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** The snapshots of all workspaces, in one directory that several processes may share. */
public final class Snapshots {
  /** Work on one session's snapshots. */
  @FunctionalInterface
  interface Work<T> {
    T on(Timeline timeline) throws IOException, InterruptedException;
  }

  final ContentStore store;
  final Clock clock;
  final String process = UUID.randomUUID().toString();
  private final Path root;
  private final GitIndex.Reader git;

  public Snapshots(Path root, GitIndex.Reader git, Clock clock) {
    this.root = root;
    this.git = git;
    this.clock = clock;
    store = new ContentStore(root);
  }

  /** The workspace's path must be real. */
  public SessionSnapshots of(String session, Path workspace, SecretFinder secrets) {
    return new SessionSnapshots(this, timeline(session), workspace, secrets);
  }

  /** Where a session's snapshots are listed. Without that file, nothing keeps them. */
  public Path timeline(String session) {
    return root.resolve("sessions/" + session + ".json");
  }

  /** Deletes the content that no session's snapshots hold. False if they are in use just now. */
  public boolean deleteUnheld() throws IOException {
    try (Handle lock = Handle.open(Files.createDirectories(root))) {
      boolean locked = lock.tryLock(true);
      if (locked) {
        new Retention(root, store, Retention.MOST_BYTES).apply(clock.instant());
      }
      return locked;
    }
  }

  /** Applies the retention, at most once an hour, and only while the snapshots are not in use. */
  public void tidy() throws IOException {
    new Retention(root, store, Retention.MOST_BYTES).applyIfDue(clock.instant());
  }

  /** Keeps the retention away and, for a writer, every other writer of the workspace. */
  <T> T locked(Path timeline, @Nullable Path workspace, Work<T> work) throws InterruptedException {
    try (Handle _ = lock(root, false);
        Handle _ = workspace == null ? null : lock(state(workspace), true)) {
      return work.on(DurableFiles.read(timeline, Timeline.class).orElseGet(Timeline::new));
    } catch (IOException | UncheckedIOException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw new Failure(
          Failure.Kind.UNAVAILABLE,
          "snapshot_failed",
          "The workspace or its snapshots in %s cannot be used: %s".formatted(root, e.getMessage()),
          e);
    }
  }

  Snapshot take(Path workspace, List<Snapshot> peers) throws IOException, InterruptedException {
    var cache =
        new StatCache(Files.createDirectories(state(workspace)).resolve("stats"), clock.instant());
    var index = new FutureTask<>(() -> git.read(workspace));
    Thread.startVirtualThread(index);
    try (Handle top = Handle.at(workspace);
        ContentStore.Batch batch = store.batch()) {
      Snapshot snapshot = commit(new Scan(top, batch, cache, index, peers).run(), batch);
      cache.save(snapshot.id);
      return snapshot;
    } finally {
      index.cancel(true);
    }
  }

  Snapshot withIndexOf(Path workspace, Snapshot snapshot) throws IOException, InterruptedException {
    Snapshot.Manifest old = snapshot.manifest;
    GitIndex index = git.read(workspace);
    try (ContentStore.Batch batch = store.batch()) {
      return commit(
          new Snapshot.Manifest(old.chunks(), index, old.leftOut(), old.kept(), old.unreadable()),
          batch);
    }
  }

  Snapshot commit(Snapshot.Manifest manifest, ContentStore.Batch batch) throws IOException {
    String id = batch.put(Json.MAPPER.writeValueAsBytes(manifest));
    batch.commit();
    return load(id);
  }

  Snapshot load(String id) throws IOException {
    return new Snapshot(store, id);
  }

  /** A span that has no end yet counts up to {@code now}, if that is given. */
  Changes changes(List<Span> spans, @Nullable Snapshot now, List<String> masked)
      throws IOException {
    var changes = new Changes();
    for (Span span : spans) {
      Snapshot after = span.after() == null ? now : load(span.after());
      if (after != null) {
        Snapshot before = load(span.before());
        Set<String> others = new HashSet<>(span.after() == null ? masked : span.masked());
        if (span.kind() == Span.Kind.TURN) {
          others.addAll(new PublishedBranches(store).writtenBetween(before, after));
        }
        changes.add(before, after, others, span.secrets());
      }
    }
    return changes;
  }

  List<Snapshot> starts(List<Span> spans) throws IOException {
    List<Snapshot> starts = new ArrayList<>();
    for (Span span : spans) {
      starts.add(load(span.before()));
    }
    return starts;
  }

  private Path state(Path workspace) {
    return root.resolve("workspaces").resolve(Digests.of(workspace.toString()));
  }

  private static Handle lock(Path directory, boolean exclusive)
      throws IOException, InterruptedException {
    Handle handle = Handle.open(Files.createDirectories(directory));
    try {
      while (!handle.tryLock(exclusive)) {
        Thread.sleep(10);
      }
      return handle;
    } catch (IOException | InterruptedException e) {
      handle.close();
      throw e;
    }
  }
}
