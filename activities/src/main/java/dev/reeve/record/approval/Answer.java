package dev.reeve.record.approval;

import dev.reeve.base.failure.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A person's answer to a card.
 *
 * @param prefix the start of a command on the card, to grant all commands that start so
 * @param version the version of the card that they saw
 */
public record Answer(
    Choice choice,
    @Nullable Scope scope,
    @Nullable String prefix,
    @Nullable String reason,
    @Nullable Integer version,
    String by) {
  /** Yes or no. */
  public enum Choice {
    APPROVE,
    DENY
  }

  public Answer {
    boolean lasting = scope != null && scope != Scope.ONCE;
    if (choice == Choice.DENY && lasting) {
      throw Failure.invalid(
          "invalid_request",
          "scope: a denial holds once. To deny for good, add a rule to the role.");
    }
    if (prefix != null && !lasting) {
      throw Failure.invalid(
          "invalid_request", "prefix needs an approval with the scope session or project.");
    }
  }

  Approval.Status status() {
    return choice == Choice.APPROVE ? Approval.Status.APPROVED : Approval.Status.DENIED;
  }

  /**
   * A host or a prefix is never granted beyond the project, and the registries' card says that it
   * is for the project.
   */
  Scope scopeFor(ApprovalRequest.Kind kind) {
    if (choice == Choice.APPROVE
        && kind == ApprovalRequest.Kind.REGISTRIES
        && scope != Scope.SESSION) {
      return Scope.PROJECT;
    }
    if (scope == Scope.ALWAYS && (prefix != null || kind == ApprovalRequest.Kind.HOST)) {
      return Scope.PROJECT;
    }
    if (kind == ApprovalRequest.Kind.QUESTION
        || kind == ApprovalRequest.Kind.SIGN_OFF
        || kind == ApprovalRequest.Kind.BUDGET
        || kind == ApprovalRequest.Kind.LOOP) {
      return Scope.ONCE;
    }
    // Each repeat of a call whose outcome is unknown needs a person of its own.
    return scope == null || kind == ApprovalRequest.Kind.REPEAT ? Scope.ONCE : scope;
  }
}
