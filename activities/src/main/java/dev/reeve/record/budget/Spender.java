package dev.reeve.record.budget;

import dev.reeve.record.journal.Usage;
import java.util.List;

/**
 * The session whose turn spends.
 *
 * @param earlier what its ended turns used
 * @param related whether it has a parent, or had children when the turn was claimed
 * @param lineage the roles whose budgets bind it: its root's first, and its own last
 * @param workMillis how long the turn has worked, which may be longer than its journal says
 */
public record Spender(
    String session, Usage earlier, boolean related, List<Payer> lineage, long workMillis) {
  /** A role and its budget. */
  public record Payer(String role, Budget budget) {}

  /** For a turn that has not parked. */
  public Spender(String session, Usage earlier, boolean related, List<Payer> lineage) {
    this(session, earlier, related, lineage, 0);
  }

  Payer own() {
    return lineage.getLast();
  }
}
