package dev.reeve.record.journal;

/**
 * A piece of an answer that is still being written. It is never stored.
 *
 * @param after the sequence of the event before the answer
 */
public record Delta(long after, int turn, String text) {}
