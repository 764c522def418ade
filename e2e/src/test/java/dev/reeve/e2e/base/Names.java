package dev.reeve.e2e.base;

import java.util.concurrent.atomic.AtomicInteger;

/** Keeps apart the tests that share a Reeve. */
public final class Names {
  private static final AtomicInteger NEXT = new AtomicInteger();

  private Names() {}

  public static String unique(String stem) {
    return "%s-%06d".formatted(stem, NEXT.incrementAndGet());
  }
}
