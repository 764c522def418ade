package dev.reeve.agent.runner;

import dev.reeve.base.schema.JsonSchema;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.RunnerLog;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.record.journal.Transcript;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One request while it is served. An earlier run of the turn may have begun it. */
record Exchange(JournalWriter journal, String kind, ObjectNode fields, String digest) {
  boolean isBegun() {
    return log().pending().isPresent();
  }

  /** Journals the request, if that is yet to be done, and returns its sequence. */
  long begin(@Nullable ToolCall call, @Nullable String prompt) {
    if (!isBegun()) {
      journal.append(new Event.RunnerAsked(kind, digest, call, prompt));
    }
    return log().pending().orElseThrow().sequence();
  }

  void require(JsonSchema schema) throws Rejection {
    List<String> problems = schema.problems(fields);
    if (!problems.isEmpty()) {
      throw Rejection.invalid(String.join("; ", problems));
    }
  }

  void requireNoOpenCalls() throws Rejection {
    List<String> open = transcript().openCalls().stream().map(Transcript.OpenCall::id).toList();
    if (!open.isEmpty()) {
      throw new Rejection(
          "open_calls", "Send tool.call or tool.result for each of " + open + " first.");
    }
  }

  /** A string field that the journal can store. */
  Optional<String> text(String field) throws Rejection {
    Optional<String> text = fields.path(field).stringValueOpt();
    if (text.isPresent() && text.get().indexOf('\0') >= 0) {
      throw Rejection.invalid(field + " contains a NUL character.");
    }
    return text;
  }

  RunnerLog log() {
    return journal.history().runnerLog();
  }

  Transcript transcript() {
    return journal.history().transcript();
  }
}
