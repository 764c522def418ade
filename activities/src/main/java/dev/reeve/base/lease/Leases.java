package dev.reeve.base.lease;

import static dev.reeve.migrations.jooq.Tables.LEASES;
import static org.jooq.impl.DSL.currentInstant;
import static org.jooq.impl.DSL.field;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jooq.Field;

/**
 * Gives a named job to one thread of one process at a time. It is kept in PostgreSQL, so wiping
 * Redis cannot make two holders. A holder that dies or freezes loses it at the end of its term.
 */
public final class Leases {
  private static final Duration TERM = Duration.ofSeconds(10);
  private static final Duration LOOK_EVERY = Duration.ofMillis(100);

  private final Database database;
  private final Duration term;

  public Leases(Database database) {
    this(database, TERM);
  }

  public Leases(Database database, Duration term) {
    this.database = database;
    this.term = term;
  }

  /** Empty while another holds it. */
  public Optional<Lease> tryAcquire(String name) {
    String holder = Ids.next("holder");
    long began = System.nanoTime();
    return take(name, holder)
        ? Optional.of(new Lease(() -> renew(name, holder), () -> free(name, holder), term, began))
        : Optional.empty();
  }

  /**
   * Waits for it, through a restart of PostgreSQL too. What the last holder changed must be read
   * again afterwards.
   */
  public Lease acquire(String name) throws InterruptedException {
    while (true) {
      Optional<Lease> lease =
          Database.despiteOutage(Database.OUTAGE_PATIENCE, () -> tryAcquire(name));
      if (lease.isPresent()) {
        return lease.get();
      }
      Thread.sleep(LOOK_EVERY);
    }
  }

  /** Whether anyone holds it. */
  public boolean isTaken(String name) {
    return database
        .sql()
        .fetchExists(LEASES, LEASES.NAME.eq(name), LEASES.EXPIRES_AT.gt(currentInstant()));
  }

  private boolean take(String name, String holder) {
    return database
            .sql()
            .insertInto(LEASES)
            .set(LEASES.NAME, name)
            .set(LEASES.HOLDER, holder)
            .set(LEASES.EXPIRES_AT, endOfTerm())
            .onConflict(LEASES.NAME)
            .doUpdate()
            .setNonKeyToExcluded()
            .where(LEASES.EXPIRES_AT.le(currentInstant()))
            .execute()
        == 1;
  }

  private boolean renew(String name, String holder) {
    return database
            .sql()
            .update(LEASES)
            .set(LEASES.EXPIRES_AT, endOfTerm())
            .where(LEASES.NAME.eq(name), LEASES.HOLDER.eq(holder))
            .execute()
        == 1;
  }

  private void free(String name, String holder) {
    database
        .sql()
        .deleteFrom(LEASES)
        .where(LEASES.NAME.eq(name), LEASES.HOLDER.eq(holder))
        .execute();
  }

  private Field<Instant> endOfTerm() {
    return field("now() + ? * interval '1 millisecond'", Instant.class, term.toMillis());
  }
}
