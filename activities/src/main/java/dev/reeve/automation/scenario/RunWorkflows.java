package dev.reeve.automation.scenario;

import static dev.reeve.migrations.jooq.Tables.RUNS;

import dev.reeve.base.db.Database;
import dev.reeve.control.reconcile.Executions;
import dev.reeve.record.budget.Pause;
import dev.reeve.record.session.RunPlace;
import dev.reeve.workflows.run.RunWorkflow;
import dev.reeve.workflows.session.SessionWorkflow;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a workflow going for each open run, unless an operator has ended it. */
public final class RunWorkflows {
  private static final Logger log = LoggerFactory.getLogger(RunWorkflows.class);
  private static final int RUNS_PER_SWEEP = 100;

  private final WorkflowClient temporal;
  private final Database database;
  private final Runs runs;
  private final Pause pause;
  private long position;

  public RunWorkflows(WorkflowClient temporal, Database database, Runs runs, Pause pause) {
    this.temporal = temporal;
    this.database = database;
    this.runs = runs;
    this.pause = pause;
  }

  /** Wakes a workflow that is no session's. It is safe to repeat. */
  public void wake(String owner) {
    try {
      temporal.newUntypedWorkflowStub(owner).signal(RunWorkflow.WAKE);
    } catch (WorkflowNotFoundException _) {
      if (owner.startsWith(RunPlace.OWNER_PREFIX)) {
        recover(owner.substring(RunPlace.OWNER_PREFIX.length()));
      }
    }
  }

  /** Wakes the runs that a pause has held, if it is over. */
  public void release() {
    if (pause.since().isEmpty()) {
      database
          .sql()
          .select(RUNS.ID)
          .from(RUNS)
          .where(RUNS.ENDED_AT.isNull(), RUNS.HELD_SINCE.isNotNull())
          .forEach(run -> wake(RunPlace.OWNER_PREFIX + run.value1()));
    }
  }

  /** For one thread at a time. Each sweep goes on where the last one stopped. */
  public void sweep() {
    var open =
        database
            .sql()
            .select(RUNS.ID, RUNS.POSITION)
            .from(RUNS)
            .where(RUNS.ENDED_AT.isNull(), RUNS.POSITION.gt(position))
            .orderBy(RUNS.POSITION)
            .limit(RUNS_PER_SWEEP)
            .fetch();
    position = open.size() < RUNS_PER_SWEEP ? 0 : open.getLast().value2();
    if (!open.isEmpty()) {
      release();
      open.forEach(run -> recover(run.value1()));
    }
  }

  /** Acts only on what Describe says. */
  private void recover(String id) {
    String owner = RunPlace.OWNER_PREFIX + id;
    Executions.Fate fate = new Executions(temporal).fate(owner);
    if (fate instanceof Executions.Fate.Running) {
      return;
    }
    var run =
        database
            .sql()
            .select(RUNS.SCENARIO, RUNS.KIND, RUNS.RESUMED_AT)
            .from(RUNS)
            .where(RUNS.ID.eq(id), RUNS.ENDED_AT.isNull())
            .fetchOne();
    if (run == null) {
      return;
    }
    if (fate instanceof Executions.Fate.Ended(Instant at) && at.isAfter(run.value3())) {
      log.info("An operator ended the workflow of {}, so the run is stopped", id);
      var _ = runs.stop(id);
      return;
    }
    temporal
        .newUntypedWorkflowStub(
            RunWorkflow.TYPE,
            WorkflowOptions.newBuilder()
                .setWorkflowId(owner)
                .setTaskQueue(SessionWorkflow.TASK_QUEUE)
                .setStaticSummary("The " + run.value2() + " " + run.value1())
                .build())
        .signalWithStart(RunWorkflow.WAKE, new Object[0], new Object[] {id});
  }
}
