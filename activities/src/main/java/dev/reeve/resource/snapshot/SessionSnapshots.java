package dev.reeve.resource.snapshot;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.journal.FileChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One session's snapshots. Each method throws a {@link Failure} if they cannot be kept or read. */
public final class SessionSnapshots {
  /** A snapshot, and the raw paths in it whose content could not be read. */
  public record Taken(String id, List<String> unreadable) {}

  /** Work on a patch, whose content is kept meanwhile. */
  @FunctionalInterface
  public interface PatchReader<T> {
    T read(Patch patch) throws IOException;
  }

  private static final Logger log = LoggerFactory.getLogger(SessionSnapshots.class);

  private final Snapshots snapshots;
  private final Path file;
  private final Path workspace;
  private final UsersSecrets secrets;

  SessionSnapshots(Snapshots snapshots, Path file, Path workspace, SecretFinder finder) {
    this.snapshots = snapshots;
    this.file = file;
    this.workspace = workspace;
    secrets = new UsersSecrets(snapshots, finder);
  }

  /** Snapshots the workspace before the turn writes, unless it is writing already. */
  public Taken begin(int turn) throws InterruptedException {
    return writing(timeline -> {
      Span open = timeline.writing().filter(span -> span.turn() == turn).orElse(null);
      if (open != null && timeline.writer.equals(snapshots.process)) {
        return new Taken(open.before(), List.of());
      }
      close(timeline, true);
      Snapshot before = snapshots.take(workspace, List.of());
      timeline.spans.add(
          Span.opened(Span.Kind.TURN, turn, 0, snapshots.clock.instant(), before.id, null));
      timeline.writer = snapshots.process;
      timeline.written.clear();
      DurableFiles.write(file, timeline);
      return new Taken(before.id, before.manifest.unreadable());
    });
  }

  /** Snapshots what the turn has made of the workspace. False if it was not writing. */
  public boolean rest(int turn) throws InterruptedException {
    return peek().writing().isPresent()
        && writing(timeline -> {
          boolean open = timeline.writing().filter(span -> span.turn() == turn).isPresent();
          if (open) {
            close(timeline, !timeline.writer.equals(snapshots.process));
          }
          return open;
        });
  }

  /** Closes the span of a turn that was cut off, before that turn or another goes on. */
  public void recover() throws InterruptedException {
    if (peek().writing().isPresent()) {
      var _ =
          writing(timeline -> {
            close(timeline, true);
            return timeline;
          });
    }
  }

  private void close(Timeline timeline, boolean late) throws IOException, InterruptedException {
    Span span = timeline.writing().orElse(null);
    if (span == null) {
      return;
    }
    String after = null;
    try {
      Snapshot end = snapshots.take(workspace, snapshots.starts(List.of(span)));
      span = secrets.notedIn(span, end, timeline);
      after = end.id;
    } catch (IOException | Failure e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      // It stays without an end, since a later one would count the user's changes as the turn's.
      log.warn("{} cannot be snapshotted after a turn: {}", workspace, e.getMessage());
    }
    Span closed = span.closed(after, timeline.masked).endedAt(snapshots.clock.instant());
    timeline.spans.set(timeline.spans.size() - 1, late ? closed.asInterrupted() : closed);
    DurableFiles.write(file, timeline);
  }

  /** Empty if that cannot be known. */
  public Optional<List<FileChange>> changedFiles(int turn) throws InterruptedException {
    absorbChildren();
    return snapshots.locked(
        file,
        null,
        timeline -> {
          List<Span> spans = timeline.ofTurns(turn, turn);
          return turn <= timeline.expired || spans.stream().anyMatch(span -> span.after() == null)
              ? Optional.empty()
              : Optional.of(
                  snapshots.changes(spans, null, List.of()).listed().stream()
                      .map(Change::summary)
                      .toList());
        });
  }

  /** The changes of one turn, or of all that are not undone. A running turn's count up to now. */
  public <T> T patch(@Nullable Integer turn, PatchReader<T> reader) throws InterruptedException {
    absorbChildren();
    return snapshots.locked(
        file,
        null,
        timeline -> {
          requireKept(timeline, turn == null ? 1 : turn);
          List<Span> spans =
              turn != null
                  ? timeline.ofTurns(turn, turn)
                  : timeline.ofTurns(1, Integer.MAX_VALUE).stream()
                      .filter(span -> span.undoneBy() == 0)
                      .toList();
          List<Span> endless = spans.stream().filter(span -> span.after() == null).toList();
          Snapshot now =
              endless.isEmpty()
                  ? null
                  : writing(_ -> snapshots.take(workspace, snapshots.starts(endless)));
          List<Span> noted = now == null ? spans : secrets.notedInEndless(spans, now, timeline);
          return reader.read(
              new Patch(snapshots.store, snapshots.changes(noted, now, timeline.masked).listed()));
        });
  }

  /**
   * Takes back that turn and all after it. The default is the last turn that changed anything.
   *
   * @param requireIdle throws if an agent may be writing; none can start until this returns
   */
  public Undone undo(@Nullable Integer turn, boolean force, Runnable requireIdle)
      throws InterruptedException {
    absorbChildren();
    return writing(timeline -> {
      requireIdle.run();
      return new Undo(snapshots, file, workspace, timeline, secrets).turns(turn, force);
    });
  }

  /** Takes back the last undo. */
  public Undone revert(Runnable requireIdle) throws InterruptedException {
    return writing(timeline -> {
      requireIdle.run();
      return new Undo(snapshots, file, workspace, timeline, secrets).revert();
    });
  }

  /** What the child writes in its first turn will count as this turn's. */
  public void include(int turn, String child) throws InterruptedException {
    update(timeline -> timeline.children.put(child, turn));
  }

  /** Writes the files as the turn left them into an empty directory. */
  public Copy copy(int turn, Path directory, boolean withGit) throws InterruptedException {
    absorbChildren();
    return writing(timeline -> Copy.of(snapshots, timeline, workspace, turn, directory, withGit));
  }

  private void absorbChildren() throws InterruptedException {
    if (!peek().children.isEmpty() && ChildSpans.absorb(file, peek())) {
      update(timeline -> ChildSpans.absorb(file, timeline));
    }
  }

  /** What has been undone since the agent was last told. */
  public List<String> news() {
    return peek().news;
  }

  public void told() throws InterruptedException {
    update(timeline -> timeline.news.clear());
  }

  /** Changes to these raw paths are not the agent's, and stay out of its diffs and undos. */
  public void masked(List<String> paths) throws InterruptedException {
    if (!peek().masked.equals(paths)) {
      update(timeline -> timeline.masked = paths);
    }
  }

  /** A file tool writes this raw path, so a secret in it is the session's own. */
  public void writes(String path) throws InterruptedException {
    update(timeline -> timeline.written.add(path));
  }

  /** The raw paths that got a secret during the turn which may be the user's. */
  public List<String> usersSecrets(int turn) {
    return peek().ofTurns(turn, turn).stream()
        .flatMap(span -> span.secrets().stream())
        .distinct()
        .toList();
  }

  /** The digests of the files that the session wrote in plain sight, by their raw paths. */
  public Map<String, String> ownFiles() throws InterruptedException {
    return snapshots.locked(
        file,
        null,
        timeline ->
            snapshots
                .changes(timeline.ofTurns(1, Integer.MAX_VALUE), null, List.of())
                .all()
                .stream()
                .filter(change -> change.after().kind() == Entry.Kind.FILE && !change.secret())
                .collect(Collectors.toMap(Change::path, change -> change.after().content())));
  }

  static void requireKept(Timeline timeline, int turn) {
    if (turn <= timeline.expired) {
      throw Failure.conflict(
          "snapshot_expired",
          "The snapshots up to turn %d are past their retention. Name a later turn."
              .formatted(timeline.expired));
    }
  }

  private Timeline peek() {
    return DurableFiles.read(file, Timeline.class).orElseGet(Timeline::new);
  }

  private void update(Consumer<Timeline> change) throws InterruptedException {
    var _ =
        writing(timeline -> {
          change.accept(timeline);
          DurableFiles.write(file, timeline);
          return timeline;
        });
  }

  private <T> T writing(Snapshots.Work<T> work) throws InterruptedException {
    return snapshots.locked(file, workspace, work);
  }
}
