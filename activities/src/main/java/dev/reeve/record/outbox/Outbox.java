package dev.reeve.record.outbox;

import static dev.reeve.migrations.jooq.Tables.OUTBOX;
import static org.jooq.impl.DSL.currentInstant;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.when;

import dev.reeve.base.db.Database;
import dev.reeve.migrations.jooq.tables.records.OutboxRecord;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jooq.DSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notifications that commit with the change that they announce, and are delivered at least once.
 */
public final class Outbox {
  /** One stored notification. */
  public record Letter(long id, String kind, String payload) {}

  private static final Logger log = LoggerFactory.getLogger(Outbox.class);
  private static final int SWEEP_BATCH = 200;
  private static final Instant NEVER = Instant.parse("9000-01-01T00:00:00Z");
  private static final int AT_ONCE = 32;
  private static final int MOST_OUTSIDE_ATTEMPTS = 112;

  private final Database database;
  private final Map<String, Consumer<String>> couriers = new ConcurrentHashMap<>();
  private final Set<String> outside = ConcurrentHashMap.newKeySet();
  private final Semaphore slots = new Semaphore(AT_ONCE);

  public Outbox(Database database) {
    this.database = database;
  }

  /** The courier must be safe to repeat, and throws to be tried again later. */
  public void route(String kind, Consumer<String> courier) {
    couriers.put(kind, courier);
  }

  /**
   * For a receiver that may be gone for good: it is tried ever more rarely, for about three days.
   */
  public void routeOutside(String kind, Consumer<String> courier) {
    outside.add(kind);
    route(kind, courier);
  }

  public static List<Letter> add(DSLContext transaction, String kind, Collection<String> payloads) {
    var insert = transaction.insertInto(OUTBOX, OUTBOX.KIND, OUTBOX.PAYLOAD);
    for (String payload : payloads) {
      insert = insert.values(kind, payload);
    }
    return payloads.isEmpty() ? List.of() : insert.returning().fetch(Outbox::letter);
  }

  /** Keeps back the letters that there are now, and returns how many. */
  public static int holdAll(DSLContext transaction) {
    return transaction.update(OUTBOX).set(OUTBOX.DUE_AT, NEVER).execute();
  }

  public static void releaseHeld(DSLContext transaction) {
    transaction
        .update(OUTBOX)
        .set(OUTBOX.DUE_AT, currentInstant())
        .where(OUTBOX.DUE_AT.eq(NEVER))
        .execute();
  }

  /** Starts on letters whose transaction has committed. The sweep makes up for any that fail. */
  public void send(List<Letter> letters) {
    letters.forEach(letter -> Thread.startVirtualThread(() -> deliver(letter)));
  }

  /** Delivers whatever is due. */
  public void sweep() {
    List<Letter> due;
    do {
      due = takeDue();
      try (var deliveries = Executors.newVirtualThreadPerTaskExecutor()) {
        due.forEach(letter -> deliveries.execute(() -> deliver(letter)));
      }
    } while (due.size() == SWEEP_BATCH && !Thread.currentThread().isInterrupted());
  }

  private List<Letter> takeDue() {
    return database
        .sql()
        .update(OUTBOX)
        .set(OUTBOX.ATTEMPTS, OUTBOX.ATTEMPTS.plus(1))
        .set(
            OUTBOX.DUE_AT,
            field(
                "now() + {0} * interval '1 second'",
                Instant.class,
                when(OUTBOX.KIND.in(outside), field("least((attempts + 1) ^ 2, 3600)"))
                    .otherwise(field("least(attempts + 1, 10)"))))
        .where(
            OUTBOX.ID.in(
                select(OUTBOX.ID)
                    .from(OUTBOX)
                    .where(OUTBOX.DUE_AT.le(currentInstant()), OUTBOX.LANE.isNull())
                    .orderBy(OUTBOX.DUE_AT)
                    .limit(SWEEP_BATCH)
                    .forUpdate()
                    .skipLocked()))
        .returning()
        .fetch(Outbox::letter);
  }

  private void deliver(Letter letter) {
    slots.acquireUninterruptibly();
    try {
      Consumer<String> courier = couriers.get(letter.kind());
      if (courier != null) {
        courier.accept(letter.payload());
        database.sql().deleteFrom(OUTBOX).where(OUTBOX.ID.eq(letter.id())).execute();
      }
    } catch (RuntimeException e) {
      if (outside.contains(letter.kind()) && giveUp(letter)) {
        log.error("A {} is given up: {}: {}", letter.kind(), letter.payload(), e.toString());
      } else {
        log.warn(
            "A {} was not delivered, and a sweep will try again: {}", letter.kind(), e.toString());
      }
    } finally {
      slots.release();
    }
  }

  private boolean giveUp(Letter letter) {
    return database
            .sql()
            .deleteFrom(OUTBOX)
            .where(OUTBOX.ID.eq(letter.id()), OUTBOX.ATTEMPTS.ge(MOST_OUTSIDE_ATTEMPTS))
            .execute()
        == 1;
  }

  private static Letter letter(OutboxRecord row) {
    return new Letter(row.getId(), row.getKind(), row.getPayload());
  }
}
