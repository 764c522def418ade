package dev.reeve.control.reconcile;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Spaces the heartbeats of a worker's turns. Each is a write in Temporal, and a backlog of them
 * times turns out, whose retries add to it.
 */
final class HeartbeatPace {
  /** A turn offers this many in each time-out. */
  static final int OFFERS = 5;

  private static final int MOST_A_SECOND = 100;

  private final AtomicInteger turns = new AtomicInteger();

  /** One turn's share, until it is closed. */
  final class Pulse implements AutoCloseable {
    private final Duration timeout;
    private long sentAt = System.nanoTime();

    private Pulse(Duration timeout) {
      this.timeout = timeout;
    }

    /** Whether to send the heartbeat that is on offer. */
    boolean isDue() {
      long now = System.nanoTime();
      if (now - sentAt < shortestGap(turns.get(), timeout).toNanos()) {
        return false;
      }
      sentAt = now;
      return true;
    }

    @Override
    public void close() {
      turns.decrementAndGet();
    }
  }

  Pulse open(Duration timeout) {
    turns.incrementAndGet();
    return new Pulse(timeout);
  }

  /**
   * At the most, the third offer is taken, which leaves it two fifths of the time-out to arrive.
   */
  static Duration shortestGap(int turns, Duration timeout) {
    return Duration.ofMillis(Math.min(1_000L * turns / MOST_A_SECOND, timeout.toMillis() / 2));
  }
}
