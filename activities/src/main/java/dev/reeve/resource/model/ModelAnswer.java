package dev.reeve.resource.model;

import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.Usage;

/**
 * One whole answer, priced.
 *
 * @param truncated whether the output limit cut it short
 */
public record ModelAnswer(Message.Assistant message, Usage usage, boolean truncated) {}
