package dev.reeve.channel.telegram;

import com.google.common.util.concurrent.Uninterruptibles;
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

  private static final Duration GRACE = Duration.ofSeconds(2);
  private static final Logger log = LoggerFactory.getLogger(Crew.class);

  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final ExecutorService errands = Executors.newVirtualThreadPerTaskExecutor();
  private final Semaphore news = new Semaphore(0);

  private final Lease lease;
  private volatile boolean closing;

  Crew(Lease lease) {
    this.lease = lease;
  }

  boolean mayGoOn() {
    return !closing && lease.isHeld();
  }

  /** For a job that would be done twice if it were cut off. Closing gives it a moment to end. */
  void startErrand(Job job) {
    start(errands, job);
  }

  void start(Job job) {
    start(threads, job);
  }

  private void start(ExecutorService group, Job job) {
    group.execute(() -> {
      try {
        job.run();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      } catch (RuntimeException e) {
        if (!closing) {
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
    closing = true;
    threads.shutdownNow();
    errands.shutdown();
    var _ = Uninterruptibles.awaitTerminationUninterruptibly(errands, GRACE);
    errands.shutdownNow();
    errands.close();
    threads.close();
  }
}
