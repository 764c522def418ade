package dev.reeve.resource.oauth;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Striped;
import dev.reeve.base.lease.Leases;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.Lock;

/** Lets one thread of one process at a time change what is stored under a name. */
final class Locks {
  /** What is done under a lock. */
  interface Work<T> {
    T run() throws InterruptedException;
  }

  private final Leases leases;

  /** Spares the threads of one process from polling for the lease. */
  private final Striped<Lock> local = Striped.lazyWeakLock(Integer.MAX_VALUE / 2);

  Locks(Leases leases) {
    this.leases = leases;
  }

  /** An interrupt ends only the wait, since work that was cut off could lose a rotated token. */
  <T> T holding(String name, Work<T> work) throws InterruptedException {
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

  private <T> T run(String name, Work<T> work) throws InterruptedException {
    Lock lock = local.get(name);
    lock.lock();
    try (var _ = leases.acquire(name)) {
      return work.run();
    } finally {
      lock.unlock();
    }
  }
}
