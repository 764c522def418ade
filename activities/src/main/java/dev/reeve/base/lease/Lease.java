package dev.reeve.base.lease;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import org.jooq.exception.DataAccessException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A lease in hand. It renews itself until it is closed. */
public final class Lease implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Lease.class);

  private final CountDownLatch closed = new CountDownLatch(1);
  private final Duration term;
  private final Thread keeper;
  private volatile long provenAt;

  Lease(BooleanSupplier renew, Runnable free, Duration term, long provenAt) {
    this.term = term;
    this.provenAt = provenAt;
    keeper = Thread.ofVirtual().name("lease").unstarted(() -> keep(renew, free));
    keeper.start();
  }

  /** False once another may have taken it, as after a freeze or an outage of PostgreSQL. */
  public boolean isHeld() {
    return closed.getCount() > 0 && System.nanoTime() - provenAt < term.toNanos();
  }

  /** Works on an interrupted thread too. */
  @Override
  public void close() {
    closed.countDown();
    Uninterruptibles.joinUninterruptibly(keeper);
  }

  private void keep(BooleanSupplier renew, Runnable free) {
    while (!Uninterruptibles.awaitUninterruptibly(closed, term.dividedBy(4))) {
      long began = System.nanoTime();
      attempt(() -> provenAt = renew.getAsBoolean() ? began : began - term.toNanos());
    }
    attempt(free);
  }

  private static void attempt(Runnable change) {
    try {
      change.run();
    } catch (DataAccessException e) {
      log.warn("A lease could not be changed, and may lapse: {}", e.getMessage());
    }
  }
}
