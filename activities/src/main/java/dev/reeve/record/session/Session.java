package dev.reeve.record.session;

import dev.reeve.record.journal.Usage;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A session as its users see it.
 *
 * @param title the start of its first message
 * @param runtime null where the role's applies
 * @param root the topmost ancestor of a child
 * @param forkedFrom null again once that session is deleted
 * @param approvalId the card that it waits on, or else one that a descendant waits on
 * @param turn the number of the current turn, or of the last one
 * @param waitingReason why it waits, if not on a card
 * @param waitingUntil when that wait ends by itself
 * @param lastText the answer of the last turn that ended
 * @param usage up to the last time that a turn ended or parked
 */
public record Session(
    String id,
    @Nullable String title,
    String role,
    @Nullable String runtime,
    @Nullable String project,
    boolean worktree,
    boolean pullRequest,
    @Nullable String parent,
    @Nullable String root,
    @Nullable RunPlace run,
    @Nullable String forkedFrom,
    @Nullable Integer forkedAtTurn,
    Status status,
    int turn,
    @Nullable String approvalId,
    @Nullable String waitingReason,
    @Nullable Instant waitingUntil,
    @Nullable String lastText,
    Usage usage,
    long lastSequence,
    Instant createdAt,
    Instant updatedAt) {

  public Workstyle style() {
    return new Workstyle(project, worktree, pullRequest, root, run);
  }

  /** The same for all who descend from one session, and for that session. */
  public String family() {
    return root == null ? id : root;
  }

  /** Whether it has a turn, and whether that can move. */
  public enum Status {
    IDLE,
    RUNNING,
    WAITING
  }
}
