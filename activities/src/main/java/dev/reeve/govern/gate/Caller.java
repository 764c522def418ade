package dev.reeve.govern.gate;

import dev.reeve.govern.policy.Policy;
import dev.reeve.record.approval.Waiter;
import dev.reeve.record.journal.JournalWriter;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who asks the gate: their authority and restrictions, and the journal that records the verdicts.
 *
 * @param project whose grants count for them
 */
public record Caller(
    Policy.Subject subject,
    JournalWriter journal,
    @Nullable String project,
    Supplier<Registries> registries) {
  public Waiter waiter(String call) {
    return new Waiter(journal.owner(), call, project);
  }
}
