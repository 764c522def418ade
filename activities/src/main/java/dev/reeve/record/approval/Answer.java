package dev.reeve.record.approval;

import org.jspecify.annotations.Nullable;

/**
 * A person's answer to a card.
 *
 * @param version the version of the card that they saw
 */
public record Answer(
    Choice choice,
    @Nullable Scope scope,
    @Nullable String reason,
    @Nullable Integer version,
    String by) {
  /** Yes or no. */
  public enum Choice {
    APPROVE,
    DENY
  }

  Approval.Status status() {
    return choice == Choice.APPROVE ? Approval.Status.APPROVED : Approval.Status.DENIED;
  }
}
