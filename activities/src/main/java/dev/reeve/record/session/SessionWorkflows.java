package dev.reeve.record.session;

import com.google.common.collect.Comparators;
import dev.reeve.base.config.Config;
import dev.reeve.workflows.session.SessionStart;
import dev.reeve.workflows.session.SessionWorkflow;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowExecutionDescription;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Reaches sessions' workflows. Each call is safe to repeat. */
public final class SessionWorkflows {
  private final WorkflowClient temporal;
  private final Config.Timing timing;

  public SessionWorkflows(WorkflowClient temporal, Config.Timing timing) {
    this.temporal = temporal;
    this.timing = timing;
  }

  /** For a new session. An eager start hands the first task straight to this process's worker. */
  public void start(SessionId id) {
    try {
      stub(id).start(input(id));
    } catch (WorkflowExecutionAlreadyStarted e) {
      wakeOrStart(id);
    }
  }

  public void wakeOrStart(SessionId id) {
    stub(id).signalWithStart(SessionWorkflow.WAKE, new Object[0], new Object[] {input(id)});
  }

  /** Returns false if the workflow is not running. */
  public boolean wake(SessionId id) {
    try {
      temporal.newUntypedWorkflowStub(id.owner()).signal(SessionWorkflow.WAKE);
      return true;
    } catch (WorkflowNotFoundException e) {
      return false;
    }
  }

  /** When an operator terminated or cancelled the workflow's latest run, by Describe. */
  public Optional<Instant> endedByOperator(SessionId id) {
    try {
      WorkflowExecutionDescription run = temporal.newUntypedWorkflowStub(id.owner()).describe();
      if (run.getStatus() == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_CANCELED) {
        // It closes a little later, and a message sent meanwhile is not the operator's to stop.
        return temporal
            .streamHistory(id.owner(), run.getExecution().getRunId())
            .filter(HistoryEvent::hasWorkflowExecutionCancelRequestedEventAttributes)
            .findFirst()
            .map(
                event ->
                    Instant.ofEpochSecond(
                        event.getEventTime().getSeconds(), event.getEventTime().getNanos()));
      }
      return run.getStatus() == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_TERMINATED
          ? Optional.ofNullable(run.getCloseTime())
          : Optional.empty();
    } catch (WorkflowNotFoundException e) {
      return Optional.empty();
    }
  }

  /** Candidates for {@link #endedByOperator}, from Temporal's listing, which may be stale. */
  public Map<SessionId, Instant> listedAsEndedSince(Instant time) {
    Map<SessionId, Instant> ended = new HashMap<>();
    temporal
        .listExecutions(
            "WorkflowType = '%s' and ExecutionStatus in ('Terminated', 'Canceled') and CloseTime > '%s'"
                .formatted(SessionWorkflow.TYPE, time))
        .forEach(
            run ->
                SessionId.ofOwner(run.getExecution().getWorkflowId())
                    .ifPresent(
                        id ->
                            ended.merge(
                                id, Objects.requireNonNull(run.getCloseTime()), Comparators::max)));
    return ended;
  }

  private WorkflowStub stub(SessionId id) {
    return temporal.newUntypedWorkflowStub(
        SessionWorkflow.TYPE,
        WorkflowOptions.newBuilder()
            .setWorkflowId(id.owner())
            .setTaskQueue(SessionWorkflow.TASK_QUEUE)
            .setDisableEagerExecution(false)
            .build());
  }

  private SessionStart input(SessionId id) {
    return new SessionStart(id.value(), timing.heartbeatTimeout(), timing.idle());
  }
}
