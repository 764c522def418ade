package dev.reeve.control.reconcile;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.db.Database;
import dev.reeve.record.budget.Pause;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Turns;
import dev.reeve.resource.breaker.Breakers;
import java.util.List;

/** Lets resting turns go before their time. Each looks again, and rests anew if it still must. */
public final class Releases {
  private final Database database;
  private final Pause pause;
  private final Breakers breakers;
  private final Wakes wakes;

  public Releases(Database database, Pause pause, Breakers breakers, Wakes wakes) {
    this.database = database;
    this.pause = pause;
    this.breakers = breakers;
    this.wakes = wakes;
  }

  public void resumeAgents() {
    wake(pause.release(Turns::rouse));
  }

  public void resetBreakers(List<RuntimeChain.Link> runtimes) {
    runtimes.forEach(runtime -> breakers.of(runtime).reset());
    lookAgain();
  }

  public void lookAgain() {
    wake(database.transaction(Turns::rouse));
  }

  /** There may be thousands. They are marked as due, so the sweep finishes what a crash leaves. */
  private void wake(List<SessionId> roused) {
    Thread.ofVirtual().name("releases").start(() -> roused.forEach(wakes::wake));
  }
}
