package dev.reeve.e2e.chaos;

import java.time.Duration;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * The size of a run, and the seed of all its choices.
 *
 * @param limit after which it begins no more turns or faults
 */
record Plan(long seed, int turns, int faults, Duration limit) {
  static final Duration NO_LIMIT = Duration.ofDays(365);

  /** What {@code ./dev chaos} was given, with this plan for the rest. */
  Plan overridden() {
    return new Plan(
        Long.getLong("chaos.seed", seed),
        Integer.getInteger("chaos.turns", turns),
        Integer.getInteger("chaos.faults", faults),
        Duration.ofSeconds(Long.getLong("chaos.seconds", limit.toSeconds())));
  }

  /** Each mostly waits, so a long run needs many to keep the machine busy. */
  int users() {
    return Math.clamp(turns / 25, 8, 40);
  }

  /** Each subject has dice of its own, so that the threads' order changes no choice. */
  RandomGenerator dice(String subject) {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() + Objects.hashCode(subject));
  }

  @Override
  public String toString() {
    return "./dev chaos --seed %d --turns %d --faults %d".formatted(seed, turns, faults);
  }
}
