package dev.reeve.record.session;

/**
 * A stored message.
 *
 * @param input its place in the session's order, from 1
 * @param repeat whether an earlier request with the same idempotency key stored it
 */
public record Receipt(
    String messageId, long input, int turn, Disposition disposition, boolean repeat) {}
