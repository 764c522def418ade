package dev.reeve.record.outbox;

import static dev.reeve.migrations.jooq.Tables.OUTBOX;
import static dev.reeve.record.Stores.DATABASE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.record.Stores;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class OutboxTest {
  @Test
  void onlyAnOutsideReceiverIsTriedEverMoreRarelyAndThenGivenUp() {
    var outbox = new Outbox(DATABASE);
    String own = Stores.freshName();
    String outside = Stores.freshName();
    Consumer<String> failing =
        _ -> {
          throw new IllegalStateException("down");
        };
    outbox.route(own, failing);
    outbox.routeOutside(outside, failing);
    add(own, "own", 500);
    add(outside, "old", 100);
    add(outside, "hopeless", 500);

    outbox.sweep();

    Map<String, Instant> due =
        DATABASE
            .sql()
            .selectFrom(OUTBOX)
            .where(OUTBOX.KIND.in(List.of(own, outside)))
            .fetchMap(OUTBOX.PAYLOAD, OUTBOX.DUE_AT);
    assertThat(due).containsOnlyKeys("own", "old");
    assertThat(due.get("own")).isBefore(Instant.now().plusSeconds(11));
    assertThat(due.get("old")).isAfter(Instant.now().plusSeconds(3_000));
  }

  private static void add(String kind, String payload, int attempts) {
    DATABASE
        .sql()
        .insertInto(OUTBOX, OUTBOX.KIND, OUTBOX.PAYLOAD, OUTBOX.ATTEMPTS)
        .values(kind, payload, attempts)
        .execute();
  }
}
