package dev.reeve.base.lease;

import static dev.reeve.migrations.jooq.Tables.LEASES;
import static dev.reeve.record.Stores.DATABASE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reeve.base.db.Database;
import dev.reeve.record.Stores;
import dev.reeve.stack.fixture.TestServers;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LeasesTest {
  private final String name = Stores.freshName();

  @Test
  void oneThatIsWantedDuringAnOutageIsWaitedFor() throws InterruptedException {
    try (var database = new Database(TestServers.shared().newDatabase())) {
      database
          .sql()
          .execute(
              """
              create sequence attempts;
              create function restarting() returns trigger language plpgsql as $$ begin
                if nextval('attempts') <= 2 then raise sqlstate '57P03'; end if;
                return new;
              end $$;
              create trigger away before insert on leases for each row execute function restarting()
              """);

      try (Lease lease = new Leases(database).acquire("renewal")) {
        assertThat(lease.isHeld()).isTrue();
      }
    }
  }

  @Test
  void holdersTakeTurns() throws InterruptedException {
    var inside = new AtomicInteger();

    var company =
        Stores.atOnce(
            6,
            _ ->
                () -> {
                  try (var _ = new Leases(DATABASE).acquire(name)) {
                    inside.incrementAndGet();
                    Thread.sleep(10);
                    return inside.getAndDecrement();
                  }
                });

    assertThat(company).containsOnly(1);
  }

  @Test
  void aHolderWhoseTermRanOutLearnsOfItAndFreesNothing() {
    var leases = new Leases(DATABASE, Duration.ofSeconds(4));
    Lease frozen = leases.tryAcquire(name).orElseThrow();
    DATABASE
        .sql()
        .update(LEASES)
        .set(LEASES.EXPIRES_AT, Instant.EPOCH)
        .where(LEASES.NAME.eq(name))
        .execute();

    try (Lease successor = leases.tryAcquire(name).orElseThrow()) {
      await().until(() -> !frozen.isHeld());
      frozen.close();

      assertThat(successor.isHeld()).isTrue();
      assertThat(leases.tryAcquire(name)).isEmpty();
    }
  }
}
