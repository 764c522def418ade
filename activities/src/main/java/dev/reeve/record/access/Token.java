package dev.reeve.record.access;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What is known of a named token, which is never its value. */
public record Token(
    String name,
    Level level,
    String createdBy,
    Instant createdAt,
    @Nullable String revokedBy,
    @Nullable Instant revokedAt) {}
