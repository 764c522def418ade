package dev.reeve.resource.snapshot;

import static java.util.Objects.requireNonNull;

import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes spans back. It is a span itself, stored with both its snapshots before a file is touched,
 * so that it can be finished after a kill, and taken back in turn.
 */
final class Undo {
  private final Snapshots snapshots;
  private final Path file;
  private final Path workspace;
  private final Timeline timeline;
  private final UsersSecrets secrets;

  Undo(Snapshots snapshots, Path file, Path workspace, Timeline timeline, UsersSecrets secrets) {
    this.snapshots = snapshots;
    this.file = file;
    this.workspace = workspace;
    this.timeline = timeline;
    this.secrets = secrets;
  }

  Undone turns(@Nullable Integer first, boolean force) throws IOException, InterruptedException {
    int turn = first != null ? first : lastTurnThatWrote();
    SessionSnapshots.requireKept(timeline, turn);
    List<Span> spans =
        timeline.ofTurns(turn, Integer.MAX_VALUE).stream()
            .filter(span -> span.undoneBy() == 0)
            .toList();
    if (spans.isEmpty()) {
      return Undone.nothing(turn);
    }
    if (!force && spans.stream().anyMatch(span -> span.after() == null)) {
      throw Failure.conflict(
          "undo_conflict",
          "The workspace could not be snapshotted when the turn ended, so later changes cannot be"
              + " told from the turn's. Force the undo to take back both.");
    }
    if (!force) {
      requireUninterrupted(spans);
    }
    int number = unfinished(Span.Kind.UNDO).map(Span::number).orElse(timeline.undos + 1);
    timeline.undos = number;
    Undone undone = takeBack(spans, Span.Kind.UNDO, turn, number, force);
    finish(
        span -> spans.contains(span) ? span.undoneBy(number) : span,
        ("The user has undone what you did to the workspace from turn %d of this conversation on,"
                + " commits included. Look at the files again before you rely on them.")
            .formatted(turn));
    return undone;
  }

  private void requireUninterrupted(List<Span> spans) throws IOException {
    List<String> doubtful =
        snapshots
            .changes(spans.stream().filter(Span::interrupted).toList(), null, List.of())
            .all()
            .stream()
            .map(change -> change.path().replaceFirst("(?s)(^|/)\\.git/.*", "$1.git"))
            .distinct()
            .toList();
    if (!doubtful.isEmpty()) {
      throw Failure.conflict(
          "undo_conflict",
          ("Nothing was done, because Reeve was interrupted during the turn, and cannot tell the turn's changes from yours in: %s."
                  + " Force the undo to take back both, which can be reverted.")
              .formatted(RawPaths.summary(doubtful)));
    }
  }

  Undone revert() throws IOException, InterruptedException {
    Span last =
        timeline.spans.reversed().stream()
            .filter(span -> span.kind() != Span.Kind.TURN)
            .findFirst()
            .orElseThrow(
                () -> Failure.conflict("nothing_to_undo", "The session has no undo to revert."));
    if (last.kind() == Span.Kind.REVERT && !last.open()) {
      return Undone.nothing(last.turn());
    }
    List<Span> attempts =
        timeline.spans.stream()
            .filter(span -> span.kind() == Span.Kind.UNDO && span.number() == last.number())
            .toList();
    Undone undone = takeBack(attempts, Span.Kind.REVERT, last.turn(), last.number(), false);
    finish(
        span -> span.undoneBy() == last.number() ? span.undoneBy(0) : span,
        "The user has reverted that undo, so your work from turn %d on is back."
            .formatted(last.turn()));
    return undone;
  }

  private Undone takeBack(List<Span> spans, Span.Kind kind, int turn, int number, boolean force)
      throws IOException, InterruptedException {
    Snapshot now = snapshots.take(workspace, snapshots.starts(spans));
    var plan =
        new UndoPlan(
            snapshots.changes(secrets.notedInEndless(spans, now, timeline), now, timeline.masked),
            now,
            timeline.last().filter(Span::open).isPresent());
    if (!force && !plan.conflicts.isEmpty()) {
      throw Failure.conflict(
          "undo_conflict",
          "Nothing was done, because these have been changed since: %s. %s"
              .formatted(
                  RawPaths.summary(plan.conflicts),
                  kind == Span.Kind.UNDO
                      ? "Force the undo to replace them too, which can be reverted."
                      : "Put them back as the undo left them."));
    }
    Snapshot target = store(plan.target, now);
    timeline.spans.add(
        Span.opened(kind, turn, number, snapshots.clock.instant(), now.id, target.id));
    DurableFiles.write(file, timeline);
    try (Handle root = Handle.at(workspace)) {
      new Restoration(root, snapshots.store).apply(now, target);
      Handle.syncFileSystemOf(root.itself());
    }
    var done = new Changes();
    done.add(now, target, List.of(), List.of());
    return new Undone(
        turn,
        done.all().size(),
        done.listed().stream().map(Change::summary).toList(),
        done.all().stream().anyMatch(change -> RawPaths.isInGit(change.path())),
        plan.conflicts.stream().map(RawPaths::text).toList());
  }

  /** What git will say of the restored index is asked once that is in place. */
  private Snapshot store(NavigableMap<String, Entry> entries, Snapshot now) throws IOException {
    Snapshot.Manifest like = now.manifest;
    try (ContentStore.Batch batch = snapshots.store.batch()) {
      new PublishedBranches(snapshots.store).keepPacked(entries, now, batch);
      return snapshots.commit(
          new Snapshot.Manifest(
              Snapshot.writeChunks(entries, batch),
              new GitIndex("", like.index().trackedThoughIgnored()),
              like.leftOut(),
              like.kept(),
              like.unreadable()),
          batch);
    }
  }

  private void finish(UnaryOperator<Span> mark, String news)
      throws IOException, InterruptedException {
    Span attempt = timeline.spans.removeLast();
    Snapshot planned = snapshots.load(requireNonNull(attempt.after()));
    timeline.spans.add(attempt.closed(snapshots.withIndexOf(workspace, planned).id, List.of()));
    timeline.spans.replaceAll(span -> mark.apply(span).closed(span.after(), span.masked()));
    timeline.news.add(news);
    DurableFiles.write(file, timeline);
  }

  private Optional<Span> unfinished(Span.Kind kind) {
    return timeline.last().filter(span -> span.open() && span.kind() == kind);
  }

  /** An undone turn counts, so that a repeated undo goes no further back. */
  private int lastTurnThatWrote() throws IOException {
    for (Span span : timeline.ofTurns(1, Integer.MAX_VALUE).reversed()) {
      if (span.after() == null
          || !snapshots.changes(List.of(span), null, List.of()).all().isEmpty()) {
        return span.turn();
      }
    }
    SessionSnapshots.requireKept(timeline, 1);
    throw Failure.conflict("nothing_to_undo", "The session has changed nothing in its workspace.");
  }
}
