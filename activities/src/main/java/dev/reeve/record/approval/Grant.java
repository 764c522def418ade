package dev.reeve.record.approval;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A standing approval, for one session, one project or all. */
public record Grant(
    String id,
    Kind kind,
    Scope scope,
    @Nullable String owner,
    @Nullable String project,
    String subject,
    String approvalId,
    Instant createdAt) {
  /** What it covers. */
  public enum Kind {
    ACTION,
    HOST,
    COMMAND_PREFIX
  }
}
