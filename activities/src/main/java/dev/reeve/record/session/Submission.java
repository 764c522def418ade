package dev.reeve.record.session;

import org.jspecify.annotations.Nullable;

/**
 * A message for a session. The role and style matter only to a new one, and must match an old one.
 */
public record Submission(
    SessionId session,
    String text,
    @Nullable String role,
    Workstyle style,
    @Nullable String idempotencyKey) {}
