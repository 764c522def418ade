package dev.reeve.base.redis;

import com.google.common.collect.Comparators;
import java.time.Duration;

/** Spaces the looks at PostgreSQL that make up for a lost notice. */
public final class Backstop {
  /** So that a crowd does not spend the machine on looks that almost never find anything. */
  private static final int MOST_A_SECOND = 50;

  private Backstop() {}

  /** How long each of so many waiters leaves between its looks. */
  public static Duration gap(Duration usual, int waiters) {
    return Comparators.max(usual, Duration.ofSeconds(waiters).dividedBy(MOST_A_SECOND));
  }
}
