package dev.reeve.record.budget;

import static dev.reeve.migrations.jooq.Tables.PAUSE;

import dev.reeve.base.db.Database;
import dev.reeve.base.lease.HerdLock;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.outbox.Outbox;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jooq.DSLContext;

/** The switch that holds every agent before its next step. */
public final class Pause {
  public static final String TOPIC = "pause";
  private static final Duration FRESH_FOR = Duration.ofMillis(250);

  private final Database database;
  private final Bus bus;
  private final HerdLock lock = new HerdLock();
  private boolean paused;
  private long lookedAt;
  private volatile boolean stale = true;

  public Pause(Database database, Bus bus) {
    this.database = database;
    this.bus = bus;
    var _ = bus.subscribe(TOPIC, _ -> stale = true);
  }

  /** Empty while agents may work. */
  public Optional<Instant> since() {
    return database.sql().select(PAUSE.SINCE).from(PAUSE).fetchOptional(PAUSE.SINCE);
  }

  public void hold() {
    database.sql().insertInto(PAUSE).set(PAUSE.PAUSED, true).onConflictDoNothing().execute();
    bus.publish(TOPIC, "");
  }

  /** Ends the pause in one transaction with what wakes the turns that it held. */
  public <T> T release(Function<DSLContext, T> rouse) {
    T roused =
        database.transaction(transaction -> {
          transaction.deleteFrom(PAUSE).execute();
          Outbox.releaseHeld(transaction);
          return rouse.apply(transaction);
        });
    bus.publish(TOPIC, "");
    return roused;
  }

  /** Whether the pause holds, in which case it does until the transaction ends. */
  public boolean holds(DSLContext transaction) {
    boolean holds = transaction.selectFrom(PAUSE).forShare().fetch().isNotEmpty();
    stale |= !holds;
    return holds;
  }

  /** Costs a process one query every so often, however many steps its turns take. */
  public void check() {
    if (lock.call(this::isPaused)) {
      throw new MustWait.Paused();
    }
  }

  private boolean isPaused() {
    if (stale || System.nanoTime() - lookedAt > FRESH_FOR.toNanos()) {
      stale = false;
      paused = since().isPresent();
      lookedAt = System.nanoTime();
    }
    return paused;
  }
}
