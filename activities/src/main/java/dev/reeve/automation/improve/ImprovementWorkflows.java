package dev.reeve.automation.improve;

import static dev.reeve.migrations.jooq.Tables.IMPROVEMENTS;

import dev.reeve.base.db.Database;
import dev.reeve.control.reconcile.Executions;
import dev.reeve.workflows.improve.ImprovementWorkflow;
import dev.reeve.workflows.session.SessionWorkflow;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a workflow going for each open improvement, unless an operator has ended it. */
public record ImprovementWorkflows(WorkflowClient temporal, Database database, Course course) {
  private static final Logger log = LoggerFactory.getLogger(ImprovementWorkflows.class);

  /** Acts only on what Describe says. */
  public void sweep() {
    for (String id :
        database
            .sql()
            .select(IMPROVEMENTS.ID)
            .from(IMPROVEMENTS)
            .where(IMPROVEMENTS.ENDED_AT.isNull())
            .fetch(IMPROVEMENTS.ID)) {
      switch (new Executions(temporal).fate(Improvement.owner(id))) {
        case Executions.Fate.Running _ -> {}
        case Executions.Fate.Lost _ -> launch(id);
        case Executions.Fate.Ended _ -> cancel(id);
      }
    }
  }

  void launch(String id) {
    var options =
        WorkflowOptions.newBuilder()
            .setWorkflowId(Improvement.owner(id))
            .setTaskQueue(SessionWorkflow.TASK_QUEUE)
            .build();
    try {
      temporal
          .newUntypedWorkflowStub(ImprovementWorkflow.TYPE, options)
          .signalWithStart(ImprovementWorkflow.WAKE, new Object[0], new Object[] {id});
    } catch (RuntimeException e) {
      log.warn("{} is stored, and a sweep will start its workflow: {}", id, e.toString());
    }
  }

  private void cancel(String id) {
    try {
      var _ = course.cancel(id);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
