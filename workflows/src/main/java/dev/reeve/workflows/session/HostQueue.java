package dev.reeve.workflows.session;

import io.temporal.activity.ActivityOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.TimeoutFailure;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends a workflow's activities to the host that has its files. They go to the workflow's own queue
 * until a result names another, which no history of one machine does.
 */
public final class HostQueue<A> {
  /** After this, any worker looks whether the host is still there. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Class<A> type;
  private final ActivityOptions options;
  private final A anywhere;
  private @Nullable A onHost;

  public HostQueue(Class<A> type, ActivityOptions options) {
    this.type = type;
    this.options = options;
    anywhere = Workflow.newActivityStub(type, options);
  }

  /** The name of a host's task queue. */
  public static String of(String host) {
    return SessionWorkflow.TASK_QUEUE + "@" + host;
  }

  /** For work that any worker can do. */
  public A anywhere() {
    return anywhere;
  }

  /** For the next activity, whose result must be taken through {@link #follow}. */
  public A next() {
    return onHost == null ? anywhere : onHost;
  }

  public Standing call(Function<A, Standing> activity) {
    return follow(() -> activity.apply(next()));
  }

  public Standing follow(Supplier<Standing> result) {
    try {
      Standing standing = result.get();
      if (standing.taskQueue() != null) {
        onHost =
            Workflow.newActivityStub(
                type,
                ActivityOptions.newBuilder(options)
                    .setTaskQueue(standing.taskQueue())
                    .setScheduleToStartTimeout(PATIENCE)
                    .build());
      }
      return standing;
    } catch (ActivityFailure failure) {
      if (onHost == null || !(failure.getCause() instanceof TimeoutFailure)) {
        throw failure;
      }
      onHost = null;
      return Standing.of(Progress.MORE);
    }
  }
}
