package dev.reeve.control.conversation;

import dev.reeve.base.json.Json;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.journal.Delta;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.StoredEvent;
import dev.reeve.record.journal.Topics;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Follows a journal for one reader. Stored events come from PostgreSQL, so a slow reader holds up
 * nobody.
 */
public final class EventFeed {
  /** Where the events go. Throwing ends the feed. */
  public interface Reader {
    void stored(StoredEvent event) throws IOException;

    void live(Delta delta) throws IOException;

    /** There is nothing more for now. Returns how soon it wants to be called again. */
    Duration caughtUp() throws IOException;
  }

  private static final Duration LOOK_EVERY = Duration.ofSeconds(3);
  private static final int BATCH = 200;
  private static final int DELTA_BACKLOG = 2_000;

  private final Journal journal;
  private final Bus bus;

  public EventFeed(Journal journal, Bus bus) {
    this.journal = journal;
    this.bus = bus;
  }

  /** Never returns normally. */
  public void follow(String owner, long afterSequence, Reader reader)
      throws IOException, InterruptedException {
    var news = new Semaphore(0);
    var behind = new AtomicBoolean(true);
    Queue<Delta> deltas = new LinkedBlockingQueue<>(DELTA_BACKLOG);
    try (var _ =
            bus.subscribe(
                Topics.stored(owner),
                _ -> {
                  behind.set(true);
                  news.release();
                });
        var _ =
            bus.subscribe(
                Topics.delta(owner),
                delta -> {
                  deltas.offer(Json.read(delta, Delta.class));
                  news.release();
                })) {
      long sent = afterSequence;
      while (true) {
        if (behind.getAndSet(false)) {
          sent = catchUp(owner, sent, deltas, reader);
        }
        sendDeltas(deltas, sent, reader);
        long wait = Math.min(reader.caughtUp().toNanos(), LOOK_EVERY.toNanos());
        if (!news.tryAcquire(wait, TimeUnit.NANOSECONDS)) {
          behind.set(true);
        }
        news.drainPermits();
      }
    }
  }

  private long catchUp(String owner, long after, Queue<Delta> deltas, Reader reader)
      throws IOException {
    long sent = after;
    List<StoredEvent> batch;
    do {
      batch = journal.read(owner, sent, BATCH);
      for (StoredEvent event : batch) {
        sendDeltas(deltas, sent, reader);
        reader.stored(event);
        sent = event.sequence();
      }
    } while (batch.size() == BATCH);
    return sent;
  }

  /** A delta waits for the events before it, and is dropped once its whole answer has been sent. */
  private static void sendDeltas(Queue<Delta> deltas, long sent, Reader reader) throws IOException {
    for (Delta next = deltas.peek(); next != null && next.after() <= sent; next = deltas.peek()) {
      deltas.remove();
      if (next.after() == sent) {
        reader.live(next);
      }
    }
  }
}
