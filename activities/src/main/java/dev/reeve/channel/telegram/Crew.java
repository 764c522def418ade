package dev.reeve.channel.telegram;

import dev.reeve.base.lease.Lease;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads of one spell of holding the lease. Closing it ends them all. */
final class Crew implements AutoCloseable {
  /** Ends when it is interrupted. */
  interface Job {
    void run() throws InterruptedException;
  }

  private static final Logger log = LoggerFactory.getLogger(Crew.class);

  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Semaphore news = new Semaphore(0);

  private final Lease lease;

  Crew(Lease lease) {
    this.lease = lease;
  }

  boolean hasLease() {
    return lease.isHeld();
  }

  void start(Job job) {
    threads.execute(
        () -> {
          try {
            job.run();
          } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
          } catch (RuntimeException e) {
            if (!threads.isShutdown()) {
              log.warn("Work for Telegram failed, and will be taken up again: {}", e.toString());
            }
          }
        });
  }

  void lookAgain() {
    news.release();
  }

  void awaitNews(Duration longest) throws InterruptedException {
    var _ = news.tryAcquire(longest.toMillis(), TimeUnit.MILLISECONDS);
    news.drainPermits();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    threads.close();
  }
}
