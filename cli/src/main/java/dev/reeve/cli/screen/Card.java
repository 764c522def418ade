package dev.reeve.cli.screen;

import dev.reeve.cli.screen.Screen.Style;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** An approval, shown whole: nothing in it is cut, and nothing can hide or pose as the frame. */
public final class Card {
  private Card() {}

  public static void print(Screen screen, JsonNode card) {
    screen.line(
        Style.ATTENTION,
        "┌ %s %s (%s, version %s)"
            .formatted(
                switch (card.path("kind").asString("")) {
                  case "question" -> "Question";
                  case "sign_off" -> "Sign-off";
                  case "oauth_consent" -> "Sign-in";
                  default -> "Approval";
                },
                card.path("id").asString(""),
                card.path("status").asString(""),
                card.path("version").asString("")));
    for (String line : Text.exact(card.path("subject").asString("")).split("\n", -1)) {
      screen.write(Style.ATTENTION, "│   ");
      screen.write(Style.STRONG, line + "\n");
    }
    JsonNode choices = card.path("choices");
    for (int index = 0; index < choices.size(); index++) {
      fact(screen, Integer.toString(index + 1), choices.get(index).asString(""));
    }
    fact(screen, "Scenario", card.path("scenario").asString(""));
    fact(screen, "Why", card.path("reason").asString(""));
    fact(screen, "Needs", Table.text(card.path("capabilities")));
    fact(screen, "Waiting", waiters(card.path("waiters")));
    fact(screen, "Expires", Table.localTime(card.path("expiresAt")));
    fact(screen, "Not delivered", card.path("undelivered").asString(""));
    JsonNode decision = card.path("decision");
    fact(screen, "Decided by", decision.path("by").asString(""));
    fact(screen, "Decided at", Table.localTime(decision.path("at")));
    fact(screen, "Scope", decision.path("scope").asString(""));
    fact(screen, "Granted prefix", decision.path("prefix").asString(""));
    boolean answered = isQuestion(card) && card.path("status").asString("").equals("approved");
    fact(screen, answered ? "Answer" : "Their reason", decision.path("reason").asString(""));
    screen.line(Style.ATTENTION, "└");
  }

  /** Whether it wants words, and not a yes or no. */
  public static boolean isQuestion(JsonNode card) {
    return card.path("kind").asString("").equals("question");
  }

  /** Whether it is answered by following a link. */
  public static boolean isConsent(JsonNode card) {
    return card.path("kind").asString("").equals("oauth_consent");
  }

  private static String waiters(JsonNode waiters) {
    String owners =
        waiters
            .valueStream()
            .map(waiter -> waiter.path("owner").asString(""))
            .distinct()
            .collect(Collectors.joining(", "));
    return Text.count(waiters.size(), "waiter") + (owners.isEmpty() ? "" : " (" + owners + ")");
  }

  private static void fact(Screen screen, String label, String value) {
    if (!value.isEmpty()) {
      screen.write(Style.ATTENTION, "├ " + label + ": ");
      screen.write(Style.NORMAL, Text.brief(value, Integer.MAX_VALUE) + "\n");
    }
  }
}
