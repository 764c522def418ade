package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.OUTBOX;
import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.Stores.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.record.Stores;
import org.junit.jupiter.api.Test;

class ErasureTest {
  private final SessionId id = new SessionId(Stores.freshName());
  private final Erasure erasure = new Erasure(DATABASE, Stores.BUS);

  @Test
  void aSweepThatCrossesADeletionLeavesNoLetterBehind() {
    var _ =
        RECORDS
            .inbox()
            .store(new Submission(id, "Go.", null, Workstyle.SCRATCH, null), (_, _) -> {});
    erasure.mark(id);
    erasure.remind(id);
    assertThat(letters()).isEqualTo(2);

    erasure.erase(id);
    erasure.remind(id);

    assertThat(letters()).isZero();
  }

  private int letters() {
    return DATABASE.sql().fetchCount(OUTBOX, OUTBOX.PAYLOAD.eq(id.owner()));
  }
}
