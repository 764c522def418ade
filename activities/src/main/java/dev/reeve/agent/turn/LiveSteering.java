package dev.reeve.agent.turn;

import dev.reeve.agent.harness.Turn;
import dev.reeve.base.redis.Backstop;
import dev.reeve.record.budget.Pause;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.record.session.Inbox;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * Brings stored messages into a running turn. It looks when told to, and after any step that was
 * not quick. In a crowd it does the second less often.
 */
final class LiveSteering implements Turn.Steering {
  private static final Duration LOOK_EVERY = Duration.ofMillis(250);

  private final Inbox inbox;
  private final Pause pause;
  private final HeldTurn held;
  private final JournalWriter journal;
  private final BooleanSupplier abandoned;
  private final IntSupplier turnsHere;
  private volatile boolean expected = true;
  private long lookedAt;

  LiveSteering(
      Inbox inbox,
      Pause pause,
      HeldTurn held,
      JournalWriter journal,
      BooleanSupplier abandoned,
      IntSupplier turnsHere) {
    this.turnsHere = turnsHere;
    this.inbox = inbox;
    this.pause = pause;
    this.held = held;
    this.journal = journal;
    this.abandoned = abandoned;
  }

  void expectMessages() {
    expected = true;
  }

  boolean isAbandoned() {
    return abandoned.getAsBoolean();
  }

  @Override
  public void checkpoint() throws InterruptedException {
    if (isAbandoned()) {
      throw new InterruptedException();
    }
    pause.check();
  }

  @Override
  public void takeMessages() {
    Duration gap = Backstop.gap(LOOK_EVERY, turnsHere.getAsInt());
    if (expected || System.nanoTime() - lookedAt > gap.toNanos()) {
      expected = false;
      lookedAt = System.nanoTime();
      inbox
          .untaken(held.session(), held.number(), journal.history().lastInput())
          .forEach(journal::append);
    }
  }
}
