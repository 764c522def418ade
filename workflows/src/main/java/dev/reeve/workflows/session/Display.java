package dev.reeve.workflows.session;

import static dev.reeve.workflows.session.SessionAttributes.APPROVAL;
import static dev.reeve.workflows.session.SessionAttributes.STATUS;

import io.temporal.common.SearchAttributes;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What Temporal's tools show of a session. The query and the details are free, and always current.
 * A search attribute costs a write, so a short turn leaves them as they were.
 */
final class Display {
  private final String sessionId;
  private String status = SessionStatus.RUNNING;
  private @Nullable String approvalId;
  private @Nullable Instant until;
  private @Nullable String lastDecision;

  Display(String sessionId) {
    this.sessionId = sessionId;
  }

  SessionStatus status() {
    return new SessionStatus(sessionId, status, approvalId, until, lastDecision);
  }

  void running() {
    show(SessionStatus.RUNNING, null, null, "**Running** a turn.");
  }

  void idle() {
    show(SessionStatus.IDLE, null, null, "**Idle** until the next message.");
    index();
  }

  void waiting(Standing standing) {
    String card = standing.approvalId();
    String details =
        card != null
            ? "**Waiting** for a person to answer `%s`: `reeve approvals show %s`."
                .formatted(card, card)
            : "**Waiting** until %s. `reeve sessions show %s` says why."
                .formatted(standing.until() == null ? "it is woken" : standing.until(), sessionId);
    show(SessionStatus.WAITING, card, standing.until(), details);
    index();
  }

  void decided(String outcome) {
    lastDecision = outcome;
  }

  /**
   * A run that was started without the attributes never sets them: its namespace may lack them, and
   * Temporal would then refuse every one of its tasks.
   */
  void index() {
    SearchAttributes indexed = Workflow.getTypedSearchAttributes();
    String card = Objects.requireNonNullElse(approvalId, SessionAttributes.NO_APPROVAL);
    if (indexed.containsKey(STATUS)
        && !(status.equals(indexed.get(STATUS)) && card.equals(indexed.get(APPROVAL)))) {
      Workflow.upsertTypedSearchAttributes(STATUS.valueSet(status), APPROVAL.valueSet(card));
    }
  }

  private void show(
      String status, @Nullable String approvalId, @Nullable Instant until, String details) {
    this.status = status;
    this.approvalId = approvalId;
    this.until = until;
    Workflow.setCurrentDetails(details);
  }
}
