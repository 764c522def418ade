package dev.reeve.base.http;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Looks in on all open exchanges. A timer for each, or a read with a time-out, wakes the JDK's
 * timer thread twice, which came to a tenth of what a call costs.
 */
final class Watchdog {
  private static final Duration ROUND = Duration.ofMillis(40);

  private final Set<Exchange> open = ConcurrentHashMap.newKeySet();
  private final Thread thread =
      Thread.ofPlatform().daemon().name("http-watchdog").unstarted(this::run);
  private volatile boolean asleep;

  Watchdog() {
    thread.start();
  }

  void watch(Exchange exchange) {
    open.add(exchange);
    if (asleep) {
      LockSupport.unpark(thread);
    }
  }

  void forget(Exchange exchange) {
    open.remove(exchange);
  }

  private void run() {
    while (true) {
      asleep = true;
      if (open.isEmpty()) {
        LockSupport.park();
      }
      asleep = false;
      LockSupport.parkNanos(ROUND.toNanos());
      open.forEach(Exchange::cancelIfOverdue);
    }
  }
}
