package dev.reeve.control.conversation;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.reeve.record.session.SessionId;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.workflowservice.v1.DeleteWorkflowExecutionRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowNotFoundException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The runs of sessions' workflows that Temporal still keeps. */
public final class WorkflowRuns {
  /** By default a namespace gets ten listings a second. */
  private static final int SESSIONS_PER_LISTING = 100;

  private final WorkflowClient temporal;

  public WorkflowRuns(WorkflowClient temporal) {
    this.temporal = temporal;
  }

  /** The listing may lag, so each latest run is asked for by name. */
  Set<WorkflowExecution> of(List<SessionId> sessions) {
    Set<WorkflowExecution> runs = new HashSet<>();
    for (List<SessionId> batch : Lists.partition(sessions, SESSIONS_PER_LISTING)) {
      String ids = batch.stream().map(id -> "'" + id.owner() + "'").collect(joining(", "));
      temporal
          .listExecutions("WorkflowId in (" + ids + ")")
          .forEach(run -> runs.add(run.getExecution()));
    }
    for (SessionId id : sessions) {
      try {
        runs.add(temporal.newUntypedWorkflowStub(id.owner()).describe().getExecution());
      } catch (WorkflowNotFoundException _) {
        // It never ran, or Temporal has forgotten it.
      }
    }
    return runs;
  }

  /** Temporal terminates an open run at once, and removes the history a little later. */
  void delete(WorkflowExecution run) {
    try {
      var _ =
          temporal
              .getWorkflowServiceStubs()
              .blockingStub()
              .deleteWorkflowExecution(
                  DeleteWorkflowExecutionRequest.newBuilder()
                      .setNamespace(temporal.getOptions().getNamespace())
                      .setWorkflowExecution(run)
                      .build());
    } catch (StatusRuntimeException e) {
      if (e.getStatus().getCode() != Status.Code.NOT_FOUND) {
        throw e;
      }
    }
  }
}
