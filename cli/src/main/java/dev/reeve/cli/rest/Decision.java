package dev.reeve.cli.rest;

import dev.reeve.base.json.Json;
import java.util.Locale;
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
