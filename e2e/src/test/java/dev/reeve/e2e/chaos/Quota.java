package dev.reeve.e2e.chaos;

import java.time.Instant;

/** The turns that users may begin, which keeps them from running ahead of the faults. */
final class Quota {
  private final int total;
  private final Instant closesAt;
  private long allowed;
  private long taken;

  Quota(Plan plan) {
    total = plan.turns();
    closesAt = Instant.now().plus(plan.limit());
  }

  boolean isOpen() {
    return Instant.now().isBefore(closesAt);
  }

  synchronized void allow(long upTo) {
    allowed = upTo;
    notifyAll();
  }

  synchronized long taken() {
    return taken;
  }

  /** Waits for a turn. False once there will be no more. */
  synchronized boolean take() throws InterruptedException {
    while (taken == allowed && taken < total) {
      wait();
    }
    if (taken == total || !isOpen()) {
      return false;
    }
    taken++;
    return true;
  }
}
