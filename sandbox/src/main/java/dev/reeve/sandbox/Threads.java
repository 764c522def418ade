package dev.reeve.sandbox;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The platform threads that all jails share. */
final class Threads {
  /** Never ends: the kernel kills a jail when the thread that started it does. */
  static final ScheduledExecutorService PARENT = parent();

  /** For reading and writing pipes, which would hold a virtual thread's carrier. */
  static final ExecutorService PIPES =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("jail-pipe-", 0).factory());

  private Threads() {}

  private static ScheduledExecutorService parent() {
    var executor =
        new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("jail-parent").factory());
    executor.setRemoveOnCancelPolicy(true);
    return executor;
  }
}
