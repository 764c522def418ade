package dev.reeve.workflows.session;

import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.TimerOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.function.Supplier;

/** Timed waits of workflow code. */
public final class Waits {
  private Waits() {}

  /** Returns when the condition holds or the time is over, and leaves no timer running. */
  public static void until(Supplier<Boolean> condition, Duration atMost, String summary) {
    if (condition.get()) {
      return;
    }
    // The scope cancels the timer, which a timed await would leave running.
    CancellationScope timed =
        Workflow.newCancellationScope(() -> {
          // Handled, or the SDK would warn of the cancelled timer's failure.
          Promise<Boolean> over =
              Workflow.newTimer(atMost, TimerOptions.newBuilder().setSummary(summary).build())
                  .handle((_, _) -> true);
          Workflow.await(() -> condition.get() || over.isCompleted());
        });
    timed.run();
    timed.cancel();
  }
}
