package dev.reeve.cli.rest;

import dev.reeve.base.json.Json;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A person's answer to a card. The command prefix and the reason may be empty. */
public record Decision(boolean approved, Scope scope, String prefix, String reason) {
  /** How long an approval holds. */
  public enum Scope {
    ONCE,
    SESSION,
    PROJECT,
    ALWAYS;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Decision approve(Scope scope) {
    return new Decision(true, scope, "", "");
  }

  /** Answers a question in words, or by the number of one of its choices. */
  public static Decision answer(JsonNode card, String text) {
    List<String> choices = card.path("choices").valueStream().map(JsonNode::asString).toList();
    String words = text.strip();
    int number =
        words.matches("[0-9]{1,2}") && !choices.contains(words) ? Integer.parseInt(words) : 0;
    return new Decision(
        true,
        Scope.ONCE,
        "",
        number >= 1 && number <= choices.size() ? choices.get(number - 1) : words);
  }

  public static Decision deny(String reason) {
    return new Decision(false, Scope.ONCE, "", reason);
  }

  ObjectNode toJson() {
    ObjectNode json = Json.MAPPER.createObjectNode();
    json.put("decision", approved ? "approve" : "deny").put("scope", scope.toString());
    if (!prefix.isEmpty()) {
      json.put("prefix", prefix);
    }
    return reason.isBlank() ? json : json.put("reason", reason);
  }
}
