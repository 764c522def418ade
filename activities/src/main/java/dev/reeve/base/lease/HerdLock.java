package dev.reeve.base.lease;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A lock within this process, for what every turn reads and one of them now and then refreshes from
 * a server. It wakes all waiters at once. Behind a monitor, virtual threads move up one place for
 * each round of a busy scheduler, and wait for seconds. It is not reentrant.
 */
public final class HerdLock {
  private final AtomicReference<@Nullable CompletableFuture<Boolean>> holder =
      new AtomicReference<>();

  public <T> T call(Supplier<T> work) {
    var released = new CompletableFuture<Boolean>();
    CompletableFuture<Boolean> other;
    while ((other = holder.compareAndExchange(null, released)) != null) {
      var _ = other.join();
    }
    try {
      return work.get();
    } finally {
      holder.set(null);
      released.complete(true);
    }
  }

  public void run(Runnable work) {
    var _ =
        call(() -> {
          work.run();
          return true;
        });
  }
}
