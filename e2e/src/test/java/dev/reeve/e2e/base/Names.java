package dev.reeve.e2e.base;

import java.util.concurrent.atomic.AtomicInteger;

/** Keeps apart the tests that share a Reeve. */
public final class Names {
  private static final AtomicInteger NEXT = new AtomicInteger();

  private Names() {}

  public static String unique(String stem) {
    // Tests run in two processes, and some look for a name among all processes.
    return "%s-%03d%05d"
        .formatted(stem, ProcessHandle.current().pid() % 1000, NEXT.incrementAndGet());
  }
}
