package dev.reeve.resource.snapshot;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stretch in which the workspace was written: a turn from its first write until it ends or parks,
 * or an undo. What the user changes between spans is thus told from the session's work.
 *
 * @param turn for an undo, the first turn that it takes back
 * @param until when a turn's span was closed, if that is known
 * @param after null while it lasts, and if that snapshot failed
 * @param masked raw paths that the agent could not see, and so did not change
 * @param secrets raw paths that got a secret which may be the user's
 * @param interrupted whether it was closed late, and so may hold what the user did meanwhile
 * @param undoneBy the number of the undo that took it back, or 0
 * @param number of an undo or its revert, and the same for each attempt at it; 0 for a turn
 */
record Span(
    Kind kind,
    int turn,
    int number,
    Instant at,
    @Nullable Instant until,
    String before,
    @Nullable String after,
    boolean open,
    List<String> masked,
    List<String> secrets,
    boolean interrupted,
    int undoneBy) {
  enum Kind {
    TURN,
    UNDO,
    REVERT
  }

  static Span opened(
      Kind kind, int turn, int number, Instant at, String before, @Nullable String after) {
    return new Span(
        kind, turn, number, at, null, before, after, true, List.of(), List.of(), false, 0);
  }

  Span withSecrets(List<String> paths) {
    return new Span(
        kind, turn, number, at, until, before, after, open, masked, paths, interrupted, undoneBy);
  }

  Span endedAt(Instant time) {
    return new Span(
        kind, turn, number, at, time, before, after, open, masked, secrets, interrupted, undoneBy);
  }

  Span inTurn(int other) {
    return new Span(
        kind,
        other,
        number,
        at,
        until,
        before,
        after,
        open,
        masked,
        secrets,
        interrupted,
        undoneBy);
  }

  /** One span over both, if the later one began within this. */
  Optional<Span> joining(Span later) {
    if (until == null
        || later.until == null
        || later.at.isAfter(until)
        || later.turn != turn
        || later.kind != kind
        || later.undoneBy != undoneBy) {
      return Optional.empty();
    }
    Span last = later.until.isAfter(until) ? later : this;
    return Optional.of(
        new Span(
            kind,
            turn,
            number,
            at,
            last.until,
            before,
            last.after,
            false,
            masked.stream().filter(later.masked::contains).toList(),
            Stream.concat(secrets.stream(), later.secrets.stream()).distinct().toList(),
            interrupted || later.interrupted,
            undoneBy));
  }

  Span asInterrupted() {
    return new Span(
        kind, turn, number, at, until, before, after, open, masked, secrets, true, undoneBy);
  }

  Span closed(@Nullable String snapshot, List<String> unseen) {
    return new Span(
        kind,
        turn,
        number,
        at,
        until,
        before,
        snapshot,
        false,
        unseen,
        secrets,
        interrupted,
        undoneBy);
  }

  Span undoneBy(int undo) {
    return new Span(
        kind, turn, number, at, until, before, after, open, masked, secrets, interrupted, undo);
  }
}
