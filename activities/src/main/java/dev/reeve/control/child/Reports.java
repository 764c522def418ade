package dev.reeve.control.child;

import dev.reeve.base.text.Excerpt;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.session.Children;
import dev.reeve.record.session.Sessions;
import java.util.List;
import java.util.stream.Collectors;

/** Tells a parent how its children are doing. */
public final class Reports {
  private static final int LONGEST_ANSWER = 100_000;

  private final Journal journal;
  private final Sessions sessions;

  public Reports(Journal journal, Sessions sessions) {
    this.journal = journal;
    this.sessions = sessions;
  }

  String on(List<Children.Child> children) {
    return children.stream()
        .map(child -> "## " + child.id().value() + " (" + child.role() + ") " + state(child))
        .collect(Collectors.joining("\n\n"));
  }

  static String waitingFor(List<Children.Child> children) {
    return children.stream()
        .map(child -> child.id().value())
        .collect(Collectors.joining(", ", Children.WAITING_FOR, "."));
  }

  private String state(Children.Child child) {
    if (child.working()) {
      return sessions.get(child.id()).approvalId() == null ? "is working." : "waits for a person.";
    }
    return journal
        .ending(child.id().owner(), Children.TASK_TURN)
        .map(Reports::outcome)
        .orElse("never started.");
  }

  private static String outcome(Event.TurnEnded ending) {
    return switch (ending.status()) {
      case COMPLETED ->
          "answered:\n" + Excerpt.of(String.valueOf(ending.text()), LONGEST_ANSWER, "shortened");
      case FAILED -> "failed: " + ending.error();
      case STOPPED -> "was stopped.";
    };
  }
}
