package dev.reeve.record.budget;

import dev.reeve.record.journal.Usage;
import java.util.List;

/**
 * The session whose turn spends.
 *
 * @param earlier what its ended turns used
 * @param related whether it has a parent, or had children when the turn was claimed
 * @param lineage the roles whose budgets bind it: its root's first, and its own last
 */
public record Spender(String session, Usage earlier, boolean related, List<Payer> lineage) {
  /** A role and its budget. */
  public record Payer(String role, Budget budget) {}

  Payer own() {
    return lineage.getLast();
  }
}
