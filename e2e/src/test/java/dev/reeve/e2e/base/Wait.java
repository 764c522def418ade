package dev.reeve.e2e.base;

import java.time.Duration;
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

  private static ConditionFactory patiently(String what) {
    return Awaitility.await(what)
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(40))
        .pollInSameThread()
        .dontCatchUncaughtExceptions();
  }
}
