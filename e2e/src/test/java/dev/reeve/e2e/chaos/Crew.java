package dev.reeve.e2e.chaos;

import dev.reeve.e2e.base.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/**
 * A run's threads. None has a time limit of its own: only all of them standing still is a fault.
 */
final class Crew implements AutoCloseable {
  interface Job {
    void run() throws InterruptedException;
  }

  private static final Duration POLL = Duration.ofMillis(200);

  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final AtomicInteger busy = new AtomicInteger();
  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private volatile Instant lastProgress = Instant.now();

  static void await(BooleanSupplier condition) throws InterruptedException {
    await(POLL, condition);
  }

  static void await(Duration poll, BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(poll);
    }
  }

  void start(Job job) {
    busy.incrementAndGet();
    threads.execute(() -> {
      try {
        job.run();
      } catch (InterruptedException | RuntimeException | AssertionError e) {
        failure.compareAndSet(null, e);
      } finally {
        busy.decrementAndGet();
      }
    });
  }

  /** Throws what any job has thrown. */
  boolean isDone() {
    boolean done = busy.get() == 0;
    if (failure.get() != null) {
      throw new AssertionError("The run broke off", failure.get());
    }
    return done;
  }

  void progress() {
    lastProgress = Instant.now();
  }

  boolean standsStill() {
    return Instant.now().isAfter(lastProgress.plus(Wait.PATIENCE));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    threads.close();
  }
}
