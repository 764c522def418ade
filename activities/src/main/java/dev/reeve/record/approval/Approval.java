package dev.reeve.record.approval;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One card. Its version rises with each waiter that joins.
 *
 * @param undelivered why Telegram could not bring it to a person
 */
public record Approval(
    String id,
    ApprovalRequest.Kind kind,
    int version,
    Status status,
    String subject,
    @Nullable String scenario,
    List<String> choices,
    String reason,
    List<String> capabilities,
    List<Waiter> waiters,
    Instant createdAt,
    @Nullable Instant expiresAt,
    @Nullable Decision decision,
    @Nullable String undelivered) {

  /** A card leaves {@code PENDING} once, and never changes again. */
  public enum Status {
    PENDING,
    APPROVED,
    DENIED,
    EXPIRED,
    WITHDRAWN
  }

  /** Who answered, and how. */
  public record Decision(
      String by, Instant at, Scope scope, @Nullable String prefix, @Nullable String reason) {}
}
