package dev.reeve.cli.rest;

import dev.reeve.base.json.Json;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** A person's answer to a card. The reason may be empty. */
public record Decision(boolean approved, Scope scope, String reason) {
  /** How long an approval holds. */
  public enum Scope {
    ONCE,
    SESSION,
    ALWAYS;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Decision approve(Scope scope) {
    return new Decision(true, scope, "");
  }

  public static Decision deny(String reason) {
    return new Decision(false, Scope.ONCE, reason);
  }

  ObjectNode toJson() {
    ObjectNode json = Json.MAPPER.createObjectNode();
    json.put("decision", approved ? "approve" : "deny").put("scope", scope.toString());
    return reason.isBlank() ? json : json.put("reason", reason);
  }
}
