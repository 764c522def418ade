package dev.reeve.record.budget;

import java.time.Duration;
import java.util.stream.Stream;

/**
 * The most that a role may spend.
 *
 * @param turn in one turn, with the children that it spawns
 * @param session in one session, with all its children
 * @param day over all its sessions in one UTC day
 * @param role over all its sessions, ever
 */
public record Budget(Limits turn, Limits session, Limits day, Limits role) {
  public static final long UNLIMITED = Long.MAX_VALUE;

  /** What a role gets when it states no budget. */
  public static final Budget DEFAULT =
      new Budget(
          new Limits(500, UNLIMITED, UNLIMITED, Duration.ofHours(12).toMillis()),
          Limits.NONE,
          new Limits(5_000, 500_000_000, 50_000_000, UNLIMITED),
          Limits.NONE);

  /** The same, with no more for a turn than these limits. */
  public Budget withTurnWithin(Limits limits) {
    return new Budget(turn.least(limits), session, day, role);
  }

  /** Whether a model that is never charged for would be without any limit. */
  boolean limitsOnlyMoney() {
    Limits least = Stream.of(turn, session, day, role).reduce(Limits.NONE, Limits::least);
    return least.microUsd() < UNLIMITED
        && least.equals(new Limits(UNLIMITED, UNLIMITED, least.microUsd(), UNLIMITED));
  }
}
