package dev.reeve.control.cluster;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.reeve.base.redis.Bus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The standing duties of a process towards the other hosts, each on a thread of its own. */
public final class Presence implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Presence.class);

  /** One round of a duty. */
  @FunctionalInterface
  public interface Duty {
    void run() throws IOException, InterruptedException;
  }

  private final Bus bus;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();

  public Presence(Bus bus) {
    this.bus = bus;
  }

  /** Runs the duty now, at every period, and whenever the topic is published. */
  public void repeat(String subject, Duration period, String topic, Duty duty) {
    threads.add(Thread.ofPlatform().daemon().name(subject).start(() -> loop(period, topic, duty)));
  }

  @Override
  public void close() {
    threads.forEach(Thread::interrupt);
    threads.forEach(thread -> Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(2)));
  }

  private void loop(Duration period, String topic, Duty duty) {
    var due = new Semaphore(0);
    try (var _ = bus.subscribe(topic, _ -> due.release())) {
      while (true) {
        try {
          duty.run();
        } catch (IOException | RuntimeException e) {
          log.warn(
              "The {} failed, and will run again: {}",
              Thread.currentThread().getName(),
              e.toString());
        }
        var _ = due.tryAcquire(period.toMillis(), TimeUnit.MILLISECONDS);
        due.drainPermits();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
