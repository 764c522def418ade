package dev.reeve.channel.telegram;

import dev.reeve.base.db.Database;
import dev.reeve.record.outbox.Lanes;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works through the lanes, each on a thread of its own. */
final class Dispatcher {

  private static final int MOST_AT_ONCE = 32;
  private static final int MOST_DEFECTS = 5;
  private static final Logger log = LoggerFactory.getLogger(Dispatcher.class);

  private final Database database;
  private final Post post;
  private final Couriers couriers;
  private final Set<String> busy = ConcurrentHashMap.newKeySet();

  Dispatcher(Database database, Post post, Couriers couriers) {
    this.database = database;
    this.post = post;
    this.couriers = couriers;
  }

  void look(Crew crew) {
    for (String lane : post.lanes().due()) {
      if (busy.size() < MOST_AT_ONCE && busy.add(lane)) {
        crew.startErrand(() -> drain(lane, crew));
      }
    }
  }

  private void drain(String lane, Crew crew) throws InterruptedException {
    try {
      for (Optional<Lanes.Head> next = post.lanes().next(lane);
          next.isPresent() && crew.mayGoOn();
          next = post.lanes().next(lane)) {
        deliver(next.get());
      }
    } finally {
      busy.remove(lane);
    }
    crew.lookAgain();
  }

  private void deliver(Lanes.Head stored) throws InterruptedException {
    try {
      var sequel = new Sequel(post);
      couriers.deliver(stored, sequel);
      finish(stored, sequel);
    } catch (BotFailure failure) {
      if (failure.isFinal()) {
        log.warn("The letter {} is given up. {}", stored.lane(), failure.getMessage());
        finish(stored, new Sequel(post));
      } else {
        post.lanes().postpone(stored, failure.waitAfter(stored.attempts()));
      }
    } catch (RuntimeException e) {
      if (Database.isOutage(e) || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      log.error("The letter {} failed", stored.lane(), e);
      if (stored.attempts() < MOST_DEFECTS) {
        post.lanes().postpone(stored, BotFailure.backOff(stored.attempts()));
      } else {
        // Or it would hold up its lane for good.
        finish(stored, new Sequel(post));
      }
    }
  }

  private void finish(Lanes.Head stored, Sequel sequel) {
    var _ =
        database.transaction(transaction -> {
          boolean removed = post.lanes().remove(transaction, stored);
          if (removed) {
            sequel.applyTo(transaction);
          }
          return removed;
        });
  }
}
