package dev.reeve.e2e.outside;

import static dev.reeve.e2e.base.Wait.until;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** A point at which a scripted service waits for the test. Once released, it stays open. */
public final class Hold {
  private final AtomicInteger arrivals = new AtomicInteger();
  private final CountDownLatch released = new CountDownLatch(1);

  public void awaitArrival() {
    until("a request reaches the hold", () -> arrivals.get() > 0);
  }

  public void release() {
    released.countDown();
  }

  void pass() throws InterruptedException {
    arrivals.incrementAndGet();
    released.await();
  }
}
