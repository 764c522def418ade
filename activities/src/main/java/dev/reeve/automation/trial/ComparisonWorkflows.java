package dev.reeve.automation.trial;

import static dev.reeve.migrations.jooq.Tables.COMPARISONS;

import dev.reeve.base.db.Database;
import dev.reeve.control.reconcile.Executions;
import dev.reeve.workflows.run.RunWorkflow;
import dev.reeve.workflows.session.SessionWorkflow;
import dev.reeve.workflows.trial.ComparisonWorkflow;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;

/** Keeps a workflow going for each open comparison, unless an operator has ended it. */
public record ComparisonWorkflows(
    WorkflowClient temporal, Database database, Comparisons comparisons) {
  public void sweep() {
    database
        .sql()
        .select(COMPARISONS.ID)
        .from(COMPARISONS)
        .where(COMPARISONS.ENDED_AT.isNull())
        .fetch(COMPARISONS.ID)
        .forEach(this::recover);
  }

  /** Acts only on what Describe says. It is safe to repeat. */
  public void recover(String id) {
    String owner = Comparison.OWNER_PREFIX + id;
    Executions.Fate fate = new Executions(temporal).fate(owner);
    Comparison comparison = comparisons.get(id);
    if (fate instanceof Executions.Fate.Running || comparison.hasEnded()) {
      return;
    }
    if (fate instanceof Executions.Fate.Ended) {
      var _ = comparisons.cancel(id);
      return;
    }
    temporal
        .newUntypedWorkflowStub(
            ComparisonWorkflow.TYPE,
            WorkflowOptions.newBuilder()
                .setWorkflowId(owner)
                .setTaskQueue(SessionWorkflow.TASK_QUEUE)
                .build())
        .signalWithStart(RunWorkflow.WAKE, new Object[0], new Object[] {id});
  }
}
