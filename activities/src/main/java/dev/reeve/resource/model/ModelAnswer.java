package dev.reeve.resource.model;

import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.Served;
import dev.reeve.record.journal.Usage;
import org.jspecify.annotations.Nullable;

/**
 * One whole answer, priced.
 *
 * @param truncated whether the output limit cut it short
 */
public record ModelAnswer(
    Message.Assistant message, Usage usage, boolean truncated, @Nullable Served served) {
  public ModelAnswer(Message.Assistant message, Usage usage, boolean truncated) {
    this(message, usage, truncated, null);
  }
}
