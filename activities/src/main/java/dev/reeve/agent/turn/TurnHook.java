package dev.reeve.agent.turn;

import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.Turn;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.HeldTurn;
import org.jooq.DSLContext;

/**
 * A feature's part in every turn, whatever the harness. Each method may be called again after a
 * park or a crash.
 */
public interface TurnHook {
  /** Once, before {@link #opening}, if the last holder of the turn may never have got to leave. */
  default void recovering(JournalWriter journal) {}

  /** Before the harness runs. A {@code Failure} fails the turn. */
  default void opening(Turn turn) throws InterruptedException {}

  /** After the model's final answer. It may add to the answer, park, or fail the turn. */
  default Outcome completing(Turn turn, Outcome.Completed answer) throws InterruptedException {
    return answer;
  }

  /** Within the transaction that ends the turn, however it ends. */
  default void ending(DSLContext transaction, HeldTurn turn, History history) {}

  /** Before this process lets go of the turn, for whatever reason. It must not throw. */
  default void leaving(JournalWriter journal) {}
}
