package dev.reeve.resource.snapshot;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Counts what a turn's children wrote as that turn's own, in its diff and its undo. */
final class ChildSpans {
  private static final int TASK_TURN = 1;

  private ChildSpans() {}

  /** Returns whether the timeline in this file has changed. */
  static boolean absorb(Path file, Timeline timeline) {
    List<Span> fresh =
        timeline.children.entrySet().stream()
            .flatMap(
                child -> ofTask(file, child.getKey()).map(span -> span.inTurn(child.getValue())))
            .filter(
                span -> span.turn() > timeline.expired && !timeline.absorbed.contains(span.at()))
            .toList();
    if (fresh.isEmpty() || timeline.last().filter(Span::open).isPresent()) {
      return false;
    }
    fresh.forEach(span -> timeline.absorbed.add(span.at()));
    // Spans that overlap have each seen a part of the other's work.
    List<Span> merged = new ArrayList<>();
    for (Span span :
        Stream.concat(timeline.spans.stream(), fresh.stream())
            .sorted(Comparator.comparing(Span::at))
            .toList()) {
      Optional<Span> joined = merged.isEmpty() ? Optional.empty() : merged.getLast().joining(span);
      joined.ifPresentOrElse(both -> merged.set(merged.size() - 1, both), () -> merged.add(span));
    }
    timeline.spans = merged;
    return true;
  }

  private static Stream<Span> ofTask(Path sibling, String session) {
    Timeline timeline =
        DurableFiles.read(sibling.resolveSibling(session + ".json"), Timeline.class)
            .orElseGet(Timeline::new);
    return Stream.concat(
        timeline.ofTurns(TASK_TURN, TASK_TURN).stream()
            .filter(span -> !span.open() && span.undoneBy() == 0),
        timeline.children.entrySet().stream()
            .filter(child -> child.getValue() == TASK_TURN)
            .flatMap(child -> ofTask(sibling, child.getKey())));
  }
}
