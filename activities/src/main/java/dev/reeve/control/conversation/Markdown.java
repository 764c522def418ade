package dev.reeve.control.conversation;

import dev.reeve.base.db.Words;
import dev.reeve.record.journal.Event;
import dev.reeve.record.session.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes an export for people. Whatever a user, a model or a tool wrote is in a code block, and so
 * stays text.
 */
final class Markdown {
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private Markdown() {}

  static String heading(Session session) {
    return "# Session `"
        + session.id()
        + "`\n\n"
        + block(
            Stream.of(
                    "Role: " + session.role(),
                    session.project() == null ? "" : "Project: " + session.project(),
                    session.parent() == null ? "" : "Parent: " + session.parent(),
                    session.forkedAtTurn() == null
                        ? ""
                        : "Forked after turn "
                            + session.forkedAtTurn()
                            + (session.forkedFrom() == null ? "" : " of " + session.forkedFrom()),
                    "Created: " + session.createdAt())
                .filter(line -> !line.isEmpty())
                .collect(Collectors.joining("\n")));
  }

  static String of(ExportedTurn turn) {
    var text = new StringBuilder("## Turn " + turn.turn() + "\n\n");
    text.append(block(turn.startedAt() + (turn.runtime() == null ? "" : " on " + turn.runtime())));
    String lastAnswer = "";
    for (ExportedTurn.Entry entry : turn.entries()) {
      text.append("### ").append(title(entry)).append("\n\n");
      if (entry.call() != null) {
        text.append(block(entry.call().name() + " " + entry.call().arguments()));
      }
      text.append(entry.text().isEmpty() ? "" : block(entry.text()));
      lastAnswer = entry.kind() == ExportedTurn.Kind.ASSISTANT ? entry.text() : lastAnswer;
    }
    return text
        + (turn.ending() == null
            ? "The turn has not ended.\n\n"
            : ending(turn.ending(), lastAnswer));
  }

  private static String title(ExportedTurn.Entry entry) {
    return switch (entry.kind()) {
      case USER -> "User";
      case ASSISTANT -> "Agent";
      case TOOL -> Boolean.TRUE.equals(entry.error()) ? "Tool, failed" : "Tool";
      case REEVE -> "Reeve";
      case DECISION -> "Decision";
      case SUMMARY -> "Summary of the above";
    };
  }

  private static String ending(Event.TurnEnded ending, String lastAnswer) {
    List<String> lines = new ArrayList<>();
    if (ending.text() != null && !ending.text().equals(lastAnswer)) {
      lines.add(ending.text());
    }
    if (ending.error() != null) {
      lines.add(ending.error());
    }
    if (ending.changedFiles() != null) {
      ending.changedFiles().forEach(file -> lines.add(Words.of(file.kind()) + " " + file.path()));
    }
    lines.add("Model calls: " + ending.usage().calls() + ", tokens: " + ending.usage().tokens());
    return "### The turn "
        + (ending.status() == Event.TurnEnded.Status.STOPPED ? "was " : "")
        + Words.of(ending.status())
        + "\n\n"
        + block(String.join("\n", lines));
  }

  /** No run of backticks in the text is as long as its fence, so none can close it. */
  static String block(String text) {
    int longest =
        BACKTICKS.matcher(text).results().mapToInt(run -> run.end() - run.start()).max().orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return fence + "\n" + text + (text.endsWith("\n") ? "" : "\n") + fence + "\n\n";
  }
}
