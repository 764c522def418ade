package dev.reeve.workflows.run;

import dev.reeve.workflows.session.Progress;
import dev.reeve.workflows.session.Standing;
import dev.reeve.workflows.session.Waits;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The loop of a workflow whose state is in PostgreSQL: advance, then wait for a wake or a time. */
public final class Rounds {
  /** Well below Temporal's own advice, since a worker that takes a run over replays them all. */
  private static final int EVENTS_PER_EXECUTION = 1_000;

  /** A round takes moments, so this is mostly how long a dead worker goes unnoticed. */
  private static final Duration ROUND = Duration.ofSeconds(10);

  private static final Duration SHORTEST_REST = Duration.ofMillis(20);

  public static final ActivityOptions OPTIONS =
      ActivityOptions.newBuilder()
          .setStartToCloseTimeout(Duration.ofHours(1))
          .setHeartbeatTimeout(ROUND)
          .setRetryOptions(
              RetryOptions.newBuilder()
                  .setInitialInterval(Duration.ofMillis(200))
                  .setMaximumInterval(Duration.ofSeconds(5))
                  .build())
          .build();

  private final String timer;
  private boolean woken;

  /** {@code timer} is what Temporal's tools call the waits. */
  public Rounds(String timer) {
    this.timer = timer;
  }

  public void run(String id, Function<String, Standing> advance, Consumer<String> stop) {
    try {
      while (round(id, advance)) {
        if (Workflow.getInfo().getHistoryLength() > EVENTS_PER_EXECUTION) {
          // The next execution begins by looking at what is stored, so it needs no wake carried
          // over.
          Workflow.continueAsNew(id);
        }
      }
    } catch (CanceledFailure | ActivityFailure cancelled) {
      Workflow.newDetachedCancellationScope(() -> stop.accept(id)).run();
      throw cancelled;
    }
  }

  public void wake() {
    woken = true;
  }

  /** Returns whether to go on. A run that has ended may have been retried meanwhile. */
  private boolean round(String id, Function<String, Standing> advance) {
    woken = false;
    Standing standing = advance.apply(id);
    if (standing.progress() == Progress.PARKED) {
      rest(standing.until());
    }
    return woken || standing.progress() != Progress.IDLE;
  }

  private void rest(@Nullable Instant until) {
    if (until == null) {
      Workflow.await(() -> woken);
    } else {
      long left = until.toEpochMilli() - Workflow.currentTimeMillis();
      Waits.until(() -> woken, Duration.ofMillis(Math.max(left, SHORTEST_REST.toMillis())), timer);
    }
  }
}
