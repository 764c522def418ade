package dev.reeve.govern.gate;

import dev.reeve.govern.policy.Policy;
import dev.reeve.record.journal.JournalWriter;

/**
 * Who asks the gate: their authority and restrictions, and the journal that records the verdicts.
 */
public record Caller(Policy.Subject subject, JournalWriter journal) {}
