package dev.reeve.automation.trigger;

import com.google.common.base.Suppliers;
import dev.reeve.base.failure.Failure;
import dev.reeve.workflows.session.SessionWorkflow;
import dev.reeve.workflows.trigger.Tick;
import dev.reeve.workflows.trigger.TickWorkflow;
import io.grpc.Status;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.schedules.Schedule;
import io.temporal.client.schedules.ScheduleActionStartWorkflow;
import io.temporal.client.schedules.ScheduleAlreadyRunningException;
import io.temporal.client.schedules.ScheduleClient;
import io.temporal.client.schedules.ScheduleClientOptions;
import io.temporal.client.schedules.ScheduleDescription;
import io.temporal.client.schedules.ScheduleException;
import io.temporal.client.schedules.ScheduleHandle;
import io.temporal.client.schedules.ScheduleOptions;
import io.temporal.client.schedules.ScheduleState;
import io.temporal.client.schedules.ScheduleUpdate;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Temporal's side of the schedules. It alone knows whether one is paused. */
public final class TemporalSchedules {
  private final Supplier<ScheduleClient> client;

  public TemporalSchedules(WorkflowClient temporal) {
    client =
        Suppliers.memoize(() ->
            ScheduleClient.newInstance(
                temporal.getWorkflowServiceStubs(),
                ScheduleClientOptions.newBuilder()
                    .setNamespace(temporal.getOptions().getNamespace())
                    .setDataConverter(temporal.getOptions().getDataConverter())
                    .build()));
  }

  /** One that is there keeps its state. A new one is paused if there is a note. */
  void put(Tick tick, Timing timing, @Nullable String pauseNote) {
    var schedule =
        Schedule.newBuilder()
            .setSpec(timing.spec())
            .setPolicy(timing.policy())
            .setAction(
                ScheduleActionStartWorkflow.newBuilder()
                    .setWorkflowType(TickWorkflow.TYPE)
                    .setArguments(tick)
                    .setOptions(
                        WorkflowOptions.newBuilder()
                            .setWorkflowId(idOf(tick))
                            .setTaskQueue(SessionWorkflow.TASK_QUEUE)
                            .build())
                    .build());
    if (pauseNote != null) {
      schedule.setState(ScheduleState.newBuilder().setPaused(true).setNote(pauseNote).build());
    }
    try {
      var _ =
          client
              .get()
              .createSchedule(idOf(tick), schedule.build(), ScheduleOptions.newBuilder().build());
    } catch (ScheduleAlreadyRunningException _) {
      client
          .get()
          .getHandle(idOf(tick))
          .update(now ->
              new ScheduleUpdate(
                  schedule.setState(now.getDescription().getSchedule().getState()).build()));
    }
  }

  Optional<ScheduleDescription> describe(Tick tick) {
    return with(tick, ScheduleHandle::describe);
  }

  /** Returns false if there is no such schedule. */
  boolean change(Tick tick, Consumer<ScheduleHandle> change) {
    return with(
            tick,
            schedule -> {
              change.accept(schedule);
              return true;
            })
        .isPresent();
  }

  private <T> Optional<T> with(Tick tick, Function<ScheduleHandle, T> call) {
    try {
      return Optional.of(call.apply(client.get().getHandle(idOf(tick))));
    } catch (ScheduleException e) {
      if (Status.fromThrowable(e).getCode() == Status.Code.NOT_FOUND) {
        return Optional.empty();
      }
      throw new Failure(
          Failure.Kind.UNAVAILABLE, "temporal_unavailable", "Temporal does not answer.", e);
    }
  }

  static String idOf(Tick tick) {
    return Schedules.PREFIX + tick.scenario() + "/" + tick.trigger();
  }
}
