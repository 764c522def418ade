package dev.reeve.control.conversation;

import dev.reeve.base.redis.Backstop;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.Topics;
import dev.reeve.record.session.Children;
import dev.reeve.record.session.Receipt;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Sessions;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Waits for turns to end or park, in whichever process they run. */
public final class TurnResults {
  private static final Duration LOOK_EVERY = Duration.ofSeconds(3);

  private final Journal journal;
  private final Sessions sessions;
  private final Bus bus;
  private final AtomicInteger waiters = new AtomicInteger();

  public TurnResults(Journal journal, Sessions sessions, Bus bus) {
    this.journal = journal;
    this.sessions = sessions;
    this.bus = bus;
  }

  /** Listens from before the message is submitted, so that even the quickest turn is heard. */
  public TurnResult await(SessionId id, Supplier<Receipt> submit) throws InterruptedException {
    var released = new Semaphore(0);
    waiters.incrementAndGet();
    try (var _ = bus.subscribe(Topics.released(id.owner()), _ -> released.release())) {
      Receipt message = submit.get();
      Optional<TurnResult> result = message.repeat() ? look(id, message) : Optional.empty();
      while (result.isEmpty()) {
        Duration gap = Backstop.gap(LOOK_EVERY, waiters.get());
        var _ = released.tryAcquire(gap.toMillis(), TimeUnit.MILLISECONDS);
        result = look(id, message);
      }
      return result.get();
    } finally {
      waiters.decrementAndGet();
    }
  }

  private Optional<TurnResult> look(SessionId id, Receipt message) {
    Optional<Event.TurnEnded> ending = journal.ending(id.owner(), message.turn());
    if (ending.isPresent()) {
      return Optional.of(TurnResult.ended(message, ending.get()));
    }
    Session session = sessions.get(id);
    // A turn whose children work is still making progress.
    boolean waits =
        session.approvalId() != null
            || (session.waitingReason() != null
                && !session.waitingReason().startsWith(Children.WAITING_FOR));
    return waits && session.turn() == message.turn()
        ? Optional.of(TurnResult.waiting(message, session))
        : Optional.empty();
  }
}
