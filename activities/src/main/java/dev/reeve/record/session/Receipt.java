package dev.reeve.record.session;

import org.jspecify.annotations.Nullable;

/**
 * A stored message.
 *
 * @param input its place in the session's order, from 1. A cancelled admission leaves a gap
 * @param repeat whether an earlier request with the same idempotency key stored it
 * @param admission null unless its session is under admission
 */
public record Receipt(
    SessionLabel session,
    String messageId,
    long input,
    int turn,
    Disposition disposition,
    boolean repeat,
    @Nullable Admission admission) {
  Receipt with(Admission admission) {
    return new Receipt(session, messageId, input, turn, disposition, repeat, admission);
  }
}
