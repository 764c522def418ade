package dev.reeve.cli.screen;

import dev.reeve.cli.screen.Screen.Style;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Tells a session's events as a running account of the work. */
public final class EventView {
  private static final int OUTPUT_LINES = 6;
  private static final int LINE_WIDTH = 160;

  private final Screen screen;
  private final StringBuilder streamed = new StringBuilder();
  private final Map<String, String> runningCalls = new HashMap<>();
  private final Map<String, String> openCards = new HashMap<>();
  private String lastCard = "";
  private String lastCall = "";
  private String lastAnswer = "";
  private String ownMessage = "";

  public EventView(Screen screen) {
    this.screen = screen;
  }

  /** Leaves out a message that the user has just typed. */
  public void omitMessage(String messageId) {
    ownMessage = messageId;
  }

  public void show(JsonNode event) {
    JsonNode data = event.path("data");
    switch (text(event, "type")) {
      case "turn.started" ->
          screen.line(Style.FAINT, "Role " + text(data, "role") + " on " + text(data, "runtime"));
      case "message.received" -> {
        if (!text(data, "messageId").equals(ownMessage)) {
          screen.line(Style.STRONG, "> " + text(data, "text"));
        }
      }
      case "model.delta" -> delta(text(data, "text"));
      case "model.answered" -> answer(data);
      case "action.started" -> {
        lastCall = text(data, "call");
        runningCalls.put(lastCall, summary(data));
        screen.line(Style.STRONG, "● " + summary(data));
      }
      case "action.denied" -> denied(summary(data), data);
      case "action.finished" -> finished(data);
      case "connection.judged" -> {
        if (!data.at("/verdict/effect").asString("").equals("allow")) {
          denied("connection to " + text(data, "host") + ":" + text(data, "port"), data);
        }
      }
      case "approval.requested" -> requested(data);
      case "agent.told" -> told(text(data, "text"));
      case "approval.settled" -> settled(data);
      case "context.compacted" ->
          screen.line(Style.FAINT, "The earlier conversation was summarised to fit the model.");
      case "notice" -> {
        streamed.setLength(0);
        screen.line(Style.ATTENTION, "! " + text(data, "text"));
      }
      case "runtime.switched" -> {
        streamed.setLength(0);
        screen.line(
            Style.ATTENTION,
            "! " + text(data, "reason") + " Going on with " + text(data, "to") + ".");
      }
      case "turn.resting" ->
          screen.line(
              Style.ATTENTION,
              "! "
                  + text(data, "reason")
                  + (data.has("until")
                      ? " The turn sleeps until " + Table.localTime(data.path("until")) + "."
                      : ""));
      case "turn.ended" -> ended(data);
      default -> {}
    }
  }

  public void showConnection(boolean up) {
    streamed.setLength(0);
    screen.line(
        Style.FAINT,
        up
            ? "Reconnected."
            : "The server went away. Nothing is lost: this goes on when it is back (reeve up).");
  }

  private void delta(String piece) {
    if (streamed.isEmpty()) {
      screen.endLine();
    }
    streamed.append(piece);
    screen.write(Style.NORMAL, piece);
  }

  private void answer(JsonNode data) {
    if (!text(data, "purpose").equals("agent")) {
      return;
    }
    lastAnswer = text(data, "text");
    // Live pieces may have been missed. If those seen are not its start, the answer is told anew.
    if (lastAnswer.startsWith(streamed.toString())) {
      delta(lastAnswer.substring(streamed.length()));
    } else {
      screen.line(lastAnswer);
    }
    streamed.setLength(0);
    screen.endLine();
    if (data.path("truncated").asBoolean(false)) {
      screen.line(Style.ATTENTION, "! The answer was cut off at the model's output limit.");
    }
  }

  private void denied(String what, JsonNode data) {
    screen.line(Style.BAD, "✗ Denied: " + what);
    screen.line(Style.FAINT, "  " + data.at("/verdict/reason").asString(""));
  }

  private void finished(JsonNode data) {
    String call = text(data, "call");
    String summary = runningCalls.remove(call);
    if (summary != null && !call.equals(lastCall)) {
      screen.line(Style.FAINT, "  from " + summary);
    }
    lastCall = "";
    List<String> lines = Text.plain(text(data, "output")).stripTrailing().lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      // A command's verdict is usually at the end of its output.
      if (i < OUTPUT_LINES / 2 || i >= lines.size() - OUTPUT_LINES / 2) {
        screen.line(Style.FAINT, Text.cut("  │ " + lines.get(i), LINE_WIDTH));
      } else if (i == OUTPUT_LINES / 2) {
        screen.line(Style.FAINT, "  ┆ " + Text.count(lines.size() - OUTPUT_LINES, "more line"));
      }
    }
    if (data.has("artifactId")) {
      screen.line(Style.FAINT, "  The whole output is artifact " + text(data, "artifactId"));
    }
    switch (text(data, "status")) {
      case "error" -> screen.line(Style.BAD, "  failed");
      case "unknown" -> screen.line(Style.ATTENTION, "  interrupted; the outcome is unknown");
      default -> {}
    }
  }

  /** A card that a running command raised is requested again when the turn parks on it. */
  private void requested(JsonNode data) {
    if (openCards.put(text(data, "approvalId"), summary(data)) == null) {
      lastCard = text(data, "approvalId");
      screen.line(Style.ATTENTION, "? Waiting for approval: " + summary(data));
    }
  }

  private void told(String words) {
    screen.line(
        Style.FAINT, "Told the agent: " + Text.brief(words.replace("[Reeve] ", ""), LINE_WIDTH));
  }

  private void settled(JsonNode data) {
    String card = text(data, "approvalId");
    String summary = openCards.remove(card);
    boolean isPlain = summary == null || (openCards.isEmpty() && card.equals(lastCard));
    String status = text(data, "status");
    screen.line(
        status.equals("approved") ? Style.GOOD : Style.BAD,
        (isPlain ? "The request" : "The request to " + summary)
            + " was "
            + status
            + (data.has("decidedBy") ? " by " + text(data, "decidedBy") : "")
            + (data.has("reason") ? ": " + text(data, "reason") : "."));
    if (data.has("told")) {
      screen.line(Style.FAINT, "  The command did not wait for that, so the agent is told.");
    }
  }

  private void ended(JsonNode data) {
    // Reeve may have added to the model's answer, which is on the screen already.
    String answer = text(data, "text");
    String unseen =
        answer.startsWith(lastAnswer + "\n") ? answer.substring(lastAnswer.length() + 1) : answer;
    if (!unseen.isBlank() && !answer.equals(lastAnswer)) {
      screen.line(unseen);
    }
    openCards.clear();
    lastAnswer = "";
    streamed.setLength(0);
    screen.line("");
    switch (text(data, "status")) {
      case "failed" -> screen.line(Style.BAD, "The turn failed: " + text(data, "error"));
      case "stopped" -> screen.line(Style.ATTENTION, "The turn was stopped.");
      default -> {}
    }
    JsonNode files = data.path("changedFiles");
    screen.line("Files changed:" + (files.isEmpty() ? " none" : ""));
    for (JsonNode file : files) {
      String path = Text.brief(text(file, "path"), Integer.MAX_VALUE);
      screen.line("  %-8s  %s".formatted(text(file, "kind"), path));
    }
    screen.line("Cost: " + Cost.full(data.path("usage")));
  }

  private static String summary(JsonNode data) {
    return Text.brief(text(data, "summary"), LINE_WIDTH);
  }

  private static String text(JsonNode node, String field) {
    return node.path(field).asString("");
  }
}
