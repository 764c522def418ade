package dev.reeve.record.approval;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A standing approval of one exact action, for one owner or for all. */
public record Grant(
    String id,
    Scope scope,
    @Nullable String owner,
    String subject,
    String approvalId,
    Instant createdAt) {}
