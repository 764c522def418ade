package dev.reeve.base.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.reeve.record.Stores;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class HerdLockTest {
  private final HerdLock lock = new HerdLock();
  private int count;

  @Test
  void oneHoldsItAtATimeEvenAfterAHolderHasFailed() throws InterruptedException {
    assertThatIllegalStateException()
        .isThrownBy(() ->
            lock.run(() -> {
              throw new IllegalStateException();
            }));

    List<Integer> seen = Stores.atOnce(200, _ -> () -> lock.call(this::countSlowly));

    assertThat(seen).hasSize(200).doesNotHaveDuplicates();
  }

  private int countSlowly() {
    int before = count;
    LockSupport.parkNanos(1_000);
    count = before + 1;
    return count;
  }
}
