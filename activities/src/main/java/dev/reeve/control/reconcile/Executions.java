package dev.reeve.control.reconcile;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.protobuf.Timestamp;
import dev.reeve.record.session.SessionId;
import dev.reeve.workflows.session.SessionWorkflow;
import io.temporal.api.enums.v1.WorkflowTaskFailedCause;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionDescription;
import io.temporal.client.WorkflowNotFoundException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** What Temporal knows of sessions' workflows. A call that fails throws, and so proves nothing. */
public final class Executions {
  /** What became of a session's latest run. */
  public sealed interface Fate {
    record Running() implements Fate {}

    /** An operator cancelled or terminated it. */
    record Ended(Instant at) implements Fate {}

    /** It closed in any other way, or Temporal does not know it. */
    record Lost() implements Fate {}
  }

  private final WorkflowClient temporal;

  public Executions(WorkflowClient temporal) {
    this.temporal = temporal;
  }

  /** From Describe, which reads the run itself. */
  public Fate fate(String workflow) {
    try {
      WorkflowExecutionDescription run = temporal.newUntypedWorkflowStub(workflow).describe();
      return switch (run.getStatus()) {
        case WORKFLOW_EXECUTION_STATUS_TERMINATED ->
            new Fate.Ended(Objects.requireNonNull(run.getCloseTime()));
        case WORKFLOW_EXECUTION_STATUS_CANCELED ->
            new Fate.Ended(cancelledAt(workflow, run.getExecution().getRunId()));
        case WORKFLOW_EXECUTION_STATUS_COMPLETED,
            WORKFLOW_EXECUTION_STATUS_FAILED,
            WORKFLOW_EXECUTION_STATUS_TIMED_OUT ->
            new Fate.Lost();
        default -> new Fate.Running();
      };
    } catch (WorkflowNotFoundException _) {
      return new Fate.Lost();
    }
  }

  /** From the visibility index, which may be stale, or empty. */
  Set<SessionId> listedAsRunning(List<SessionId> among) {
    String ids = among.stream().map(id -> "'" + id.owner() + "'").collect(joining(", "));
    return listed("ExecutionStatus = 'Running' and WorkflowId in (" + ids + ")");
  }

  /** From the same index: those with a run that an operator has ended since then. */
  Set<SessionId> listedAsEndedSince(Instant time) {
    return listed("ExecutionStatus in ('Terminated', 'Canceled') and CloseTime > '" + time + "'");
  }

  private Set<SessionId> listed(String query) {
    return temporal
        .listExecutions(query)
        .flatMap(run -> SessionId.ofOwner(run.getExecution().getWorkflowId()).stream())
        .collect(toSet());
  }

  /**
   * Whether the run was cancelled, or told to stop since it was last reset. A reset delivers old
   * signals again, and an old stop must not end a later turn.
   */
  boolean wasAskedToStop(SessionId id, String runId) {
    boolean asked = false;
    boolean redelivering = false;
    for (HistoryEvent event : temporal.streamHistory(id.owner(), runId).toList()) {
      if (event.hasWorkflowExecutionCancelRequestedEventAttributes()) {
        return true;
      } else if (event.getWorkflowTaskFailedEventAttributes().getCause()
          == WorkflowTaskFailedCause.WORKFLOW_TASK_FAILED_CAUSE_RESET_WORKFLOW) {
        asked = false;
        redelivering = true;
      } else if (event.hasWorkflowTaskScheduledEventAttributes()) {
        redelivering = false;
      } else if (!redelivering) {
        String signal = event.getWorkflowExecutionSignaledEventAttributes().getSignalName();
        asked |= signal.equals(SessionWorkflow.STOP);
      }
    }
    return asked;
  }

  /** The run closes a little later, and a message sent meanwhile is not the operator's to stop. */
  private Instant cancelledAt(String workflow, String runId) {
    Timestamp time =
        temporal
            .streamHistory(workflow, runId)
            .filter(HistoryEvent::hasWorkflowExecutionCancelRequestedEventAttributes)
            .findFirst()
            .orElseThrow()
            .getEventTime();
    return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
  }
}
