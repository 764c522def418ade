package dev.reeve.e2e.chaos;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** The promises that a run has seen broken. */
final class Violations {
  enum Kind {
    MESSAGE_LOST,
    MESSAGE_DOUBLED,
    DECISION_LOST,
    STOP_LOST,
    EFFECT_LOST,
    EFFECT_DOUBLED,
    EFFECT_UNAPPROVED,
    EFFECT_UNRECORDED,
    ASKED_TWICE,
    JOURNAL_BROKEN,
    WRONG_ENDING,
    STUCK,
    PROCESS_LEFT,
    PROCESS_DIED
  }

  record Violation(Kind kind, String evidence) {}

  private final Set<Violation> found = new CopyOnWriteArraySet<>();

  @FormatMethod
  void unless(boolean holds, Kind kind, String evidence, Object... values) {
    if (!holds) {
      found.add(new Violation(kind, String.format(evidence, values)));
    }
  }

  boolean has(Kind kind) {
    return found.stream().anyMatch(violation -> violation.kind() == kind);
  }

  List<Violation> all() {
    return List.copyOf(found);
  }
}
