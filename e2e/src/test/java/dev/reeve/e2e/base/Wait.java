package dev.reeve.e2e.base;

import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waiting for conditions. The one limit is generous, so that no test measures speed. */
public final class Wait {
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private Wait() {}

  public static void until(String what, Callable<Boolean> condition) {
    patiently(what).until(condition);
  }

  public static <T> T forValue(String what, Callable<Optional<T>> value) {
    return patiently(what).until(value, Optional::isPresent).orElseThrow();
  }

  /** For a test of daily figures, which begin afresh at midnight UTC. */
  public static void pastANearMidnight() {
    until(
        "the day has a minute left",
        () -> LocalTime.now(ZoneOffset.UTC).isBefore(LocalTime.of(23, 59)));
  }

  private static ConditionFactory patiently(String what) {
    return Awaitility.await(what)
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        // A long wait is for a busy machine, which looking would only slow.
        .pollInterval((looks, _) -> Duration.ofMillis(Math.min(10 + 3L * looks, 100)))
        .pollInSameThread()
        .dontCatchUncaughtExceptions();
  }
}
