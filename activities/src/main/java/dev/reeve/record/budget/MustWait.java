package dev.reeve.record.budget;

import dev.reeve.record.approval.ApprovalRequest;

/**
 * The turn may take no further step for now. Whatever it passes through keeps its state, and the
 * turn parks.
 */
public abstract sealed class MustWait extends RuntimeException {
  private MustWait() {
    super(null, null, false, false);
  }

  /** Until an operator resumes all agents. */
  public static final class Paused extends MustWait {}

  /** Until a person answers this card, which no tool call waits on. */
  public static final class ForPerson extends MustWait {
    private final String call;
    private final transient ApprovalRequest request;
    private final String summary;

    ForPerson(String call, ApprovalRequest request, String summary) {
      this.call = call;
      this.request = request;
      this.summary = summary;
    }

    /** The question's id in the journal. */
    public String call() {
      return call;
    }

    public ApprovalRequest request() {
      return request;
    }

    public String summary() {
      return summary;
    }
  }
}
