package dev.reeve.record.journal;

/**
 * The right to write an owner's journal, until PostgreSQL issues a later epoch.
 *
 * @param issuedAtNanos on this process's monotonic clock, and no later than the issue itself
 */
public record Claim(String owner, long epoch, long issuedAtNanos) {}
