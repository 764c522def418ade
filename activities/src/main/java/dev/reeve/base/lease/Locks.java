package dev.reeve.base.lease;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Striped;
import dev.reeve.base.failure.Failure;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.Lock;

/** Lets one thread of one process at a time change the tokens that are stored under a name. */
public final class Locks {
  /** What is done under a lock. */
  public interface Work<T> {
    T run(Lease lease) throws InterruptedException;
  }

  private record Outage(Failure failure, long metAt) {}

  private final Leases leases;
  private final Map<String, Outage> outages = new ConcurrentHashMap<>();

  /** Spares the threads of one process from polling for the lease. */
  private final Striped<Lock> local = Striped.lazyWeakLock(Integer.MAX_VALUE / 2);

  public Locks(Leases leases) {
    this.leases = leases;
  }

  /** An interrupt ends only the wait, since work that was cut off could lose a rotated token. */
  public <T> T holding(String name, Work<T> work) throws InterruptedException {
    var task = new FutureTask<>(() -> run(name, work));
    Thread.startVirtualThread(task);
    try {
      return task.get();
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    }
  }

  /**
   * The same, for work that all callers want alike. Those who waited behind an outage share its
   * failure, or each would sit out the same time-out in turn.
   */
  public <T> T renewing(String name, Work<T> work) throws InterruptedException {
    long askedAt = System.nanoTime();
    return holding(
        name,
        lease -> {
          Outage last = outages.get(name);
          if (last != null && last.metAt() - askedAt > 0) {
            throw last.failure();
          }
          try {
            return work.run(lease);
          } catch (Failure failure) {
            if (failure.kind() == Failure.Kind.UNAVAILABLE) {
              outages.put(name, new Outage(failure, System.nanoTime()));
            }
            throw failure;
          }
        });
  }

  private <T> T run(String name, Work<T> work) throws InterruptedException {
    Lock lock = local.get(name);
    lock.lock();
    try (var lease = leases.acquire(name)) {
      return work.run(lease);
    } finally {
      lock.unlock();
    }
  }
}
