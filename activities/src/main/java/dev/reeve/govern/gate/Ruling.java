package dev.reeve.govern.gate;

import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.journal.Event;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The gate's answer for one call. */
public sealed interface Ruling {
  /** It is journaled as started. The caller runs it, once, and then settles it. */
  record Permitted(Permit permit) implements Ruling {}

  /** It must not run, and the denial is its result. */
  record Denied(Verdict verdict) implements Ruling {}

  /** It already has a result, and must not run again. */
  record Recorded(ActionResult result) implements Ruling {}

  /**
   * A person must answer for this call first. The caller parks, and asks the gate again afterwards.
   *
   * @param request null if it waits for other sessions, on no card
   */
  record Parked(
      String call,
      @Nullable ApprovalRequest request,
      String summary,
      String digest,
      Verdict verdict)
      implements Ruling {
    /** A wait that any wake ends. Its reason is the summary. */
    public static Parked until(String call, String reason) {
      return new Parked(call, null, reason, "", Verdict.allow(Verdict.Source.EXEMPT, reason));
    }

    public ApprovalRequest card() {
      return Objects.requireNonNull(request);
    }

    public Event.ApprovalRequested on(String approvalId) {
      return new Event.ApprovalRequested(call, approvalId, summary, digest, verdict);
    }
  }
}
