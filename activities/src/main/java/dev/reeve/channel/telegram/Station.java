package dev.reeve.channel.telegram;

import dev.reeve.base.db.Database;
import dev.reeve.base.lease.Lease;
import dev.reeve.base.lease.Leases;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that one process at a time does for a bot: listening, following the ledger, and sending. */
record Station(
    Leases leases,
    Post post,
    Listener listener,
    CardCopies cards,
    Progress progress,
    Dispatcher dispatcher) {
  private static final Duration LOOK_EVERY = Duration.ofMillis(500);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(3);
  private static final Logger log = LoggerFactory.getLogger(Station.class);

  void serve() throws InterruptedException {
    while (true) {
      try {
        Optional<Lease> lease = leases.tryAcquire(post.name());
        if (lease.isPresent()) {
          work(lease.get());
        }
        Thread.sleep(LOOK_EVERY);
      } catch (RuntimeException e) {
        if (!Thread.currentThread().isInterrupted()) {
          log.warn("Telegram's work failed, and will start again: {}", e.toString());
        }
        Thread.sleep(AFTER_FAILURE);
      }
    }
  }

  /**
   * Ending the crew over a session that was deleted meanwhile would cut off sends, and repeat them.
   */
  private static void attempt(Runnable look) {
    try {
      look.run();
    } catch (RuntimeException e) {
      if (Database.isOutage(e) || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      log.warn("A look at what is new for Telegram failed, and will be repeated: {}", e.toString());
    }
  }

  private void work(Lease lease) throws InterruptedException {
    try (lease;
        var crew = new Crew(lease);
        var _ = post.onNews(crew::lookAgain)) {
      crew.start(listener::listen);
      crew.start(listener::introduce);
      while (lease.isHeld()) {
        attempt(() -> progress.look(crew));
        attempt(cards::look);
        dispatcher.look(crew);
        crew.awaitNews(LOOK_EVERY);
      }
    }
  }
}
