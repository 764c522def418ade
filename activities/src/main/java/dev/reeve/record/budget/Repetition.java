package dev.reeve.record.budget;

import com.google.common.base.Ascii;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.Transcript;
import java.util.List;

/** Notices an agent that makes one call over and over, and gets the same error each time. */
final class Repetition {
  private static final int PATIENCE = 5;
  private static final int LONGEST_QUOTE = 500;

  private Repetition() {}

  /** A person's approval lets it fail as many times again. */
  static void check(History history, String session) {
    List<Transcript.Entry> failures = history.transcript().repeatedFailures();
    int counted = failures.size() - failures.size() % PATIENCE;
    if (counted == 0) {
      return;
    }
    Transcript.Entry last = failures.get(counted - 1);
    var failure = (Message.ToolOutput) last.message();
    String call = "repetition " + last.sequence();
    String summary =
        "called %s %d times in a row, and it failed in the same way each time"
            .formatted(failure.call().name(), counted);
    if (!(history.call(call) instanceof CallState.Answered answered)) {
      String subject =
          "The agent of the session %s has %s.\nArguments: %s\nError: %s\nLet it go on."
              .formatted(
                  session, summary, quote(failure.call().arguments()), quote(failure.text()));
      throw new MustWait.ForPerson(
          call,
          new ApprovalRequest(
              ApprovalRequest.Kind.LOOP,
              subject,
              null,
              List.of(),
              List.of(),
              "It seems to be stuck."),
          "go on after " + counted + " identical failures of " + failure.call().name());
    }
    if (!answered.isApproved()) {
      throw Failure.conflict("repeating", "The agent " + summary + ".");
    }
  }

  private static String quote(String text) {
    return Ascii.truncate(text.strip(), LONGEST_QUOTE, "...");
  }
}
