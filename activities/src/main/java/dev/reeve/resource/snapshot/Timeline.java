package dev.reeve.resource.snapshot;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One session's spans, oldest first. It is stored whole as JSON, under its workspace's lock. */
final class Timeline {
  public List<Span> spans = new ArrayList<>();

  /** The raw paths that are masked at present. */
  public List<String> masked = List.of();

  /** The raw paths with a secret's name that file tools wrote in the latest turn's span. */
  public List<String> written = new ArrayList<>();

  /** The process that opened that span. */
  public String writer = "";

  /** What the agent has yet to be told. */
  public List<String> news = new ArrayList<>();

  /** The last turn that has lost a snapshot to the retention. */
  public int expired;

  public int undos;

  /** The sessions that work for this one in its workspace, each with the turn that spawned it. */
  public Map<String, Integer> children = new LinkedHashMap<>();

  /** When those of their spans began that are among this one's by now. */
  public Set<Instant> absorbed = new HashSet<>();

  List<Span> ofTurns(int first, int last) {
    return spans.stream()
        .filter(
            span -> span.kind() == Span.Kind.TURN && span.turn() >= first && span.turn() <= last)
        .toList();
  }

  /** The span of a turn that is writing, or whose process died. */
  Optional<Span> writing() {
    return last().filter(span -> span.open() && span.kind() == Span.Kind.TURN);
  }

  Optional<Span> last() {
    return spans.isEmpty() ? Optional.empty() : Optional.of(spans.getLast());
  }
}
