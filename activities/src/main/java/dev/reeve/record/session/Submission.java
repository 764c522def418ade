package dev.reeve.record.session;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A message for a session. The role and style matter only to a new one, and must match an old one.
 *
 * @param runtime replaces the role's for the session's turns that start from now on
 * @param outputSchema what the answer of the message's turn must match
 */
public record Submission(
    SessionId session,
    String text,
    @Nullable String role,
    Workstyle style,
    @Nullable String idempotencyKey,
    @Nullable String runtime,
    @Nullable JsonNode outputSchema) {
  public Submission(
      SessionId session,
      String text,
      @Nullable String role,
      Workstyle style,
      @Nullable String idempotencyKey) {
    this(session, text, role, style, idempotencyKey, null, null);
  }
}
