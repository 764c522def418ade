package dev.reeve.record.journal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of a conversation, in no vendor's format. */
public sealed interface Message {
  /** What a person said. */
  record User(String text) implements Message {}

  /**
   * What the model answered.
   *
   * @param providerState what its provider needs back verbatim, such as signed reasoning
   */
  record Assistant(String text, List<ToolCall> toolCalls, @Nullable String providerState)
      implements Message {}

  /** The result of one call of the answer before it. The images are artifacts. */
  record ToolOutput(ToolCall call, String text, boolean error, List<String> images)
      implements Message {
    public ToolOutput(ToolCall call, String text, boolean error) {
      this(call, text, error, List.of());
    }
  }
}
