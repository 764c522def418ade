package dev.reeve.record;

import dev.reeve.assembly.Records;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.stack.fixture.TestServers;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** One real database for all the tests of this module, which keep apart by using fresh names. */
public final class Stores {
  public static final Database DATABASE = new Database(TestServers.shared().newDatabase());
  public static final Bus BUS = new Bus(TestServers.shared().redisUrl(), "stores");
  public static final Records RECORDS = Records.on(DATABASE, BUS, Clock.systemUTC());

  private Stores() {}

  public static String freshName() {
    return Ids.next("test");
  }

  /** Takes the owner's journal over, for its first turn. */
  public static JournalWriter claim(String owner) {
    return RECORDS
        .journal()
        .open(DATABASE.transaction(transaction -> Journal.claim(transaction, owner)), 1);
  }

  public static <T> List<T> atOnce(int count, IntFunction<Callable<T>> task)
      throws InterruptedException {
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      return threads.invokeAll(IntStream.range(0, count).mapToObj(task).toList()).stream()
          .map(Stores::resultOf)
          .toList();
    }
  }

  private static <T> T resultOf(Future<T> finished) {
    if (finished.state() == Future.State.FAILED) {
      throw new AssertionError(finished.exceptionNow());
    }
    return finished.resultNow();
  }
}
