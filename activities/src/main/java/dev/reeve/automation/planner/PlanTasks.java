package dev.reeve.automation.planner;

import dev.reeve.record.journal.Fenced;
import dev.reeve.record.journal.Journal;
import dev.reeve.workflows.plan.NextStage;
import dev.reeve.workflows.plan.PlanActivities;
import dev.reeve.workflows.plan.Stage;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jooq.exception.DataAccessException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plan workflow's activities. */
public final class PlanTasks implements PlanActivities {
  private static final Logger log = LoggerFactory.getLogger(PlanTasks.class);
  private static final int HEARTBEATS_PER_TIMEOUT = 5;

  private final Plans plans;
  private final Stages stages;
  private final Journal journal;

  public PlanTasks(Plans plans, Stages stages, Journal journal) {
    this.plans = plans;
    this.stages = stages;
    this.journal = journal;
  }

  @Override
  public NextStage runStage(String planId, Stage stage) {
    return plans.claim(planId).map(held -> supervise(held, stage)).orElse(NextStage.NONE);
  }

  @Override
  public void stopPlan(String planId) {
    plans.abandon(planId);
  }

  /** Cuts a model call off once the plan is stopped or taken over. */
  private NextStage supervise(Plans.Held held, Stage stage) {
    ActivityExecutionContext activity = Activity.getExecutionContext();
    Duration beat = activity.getInfo().getHeartbeatTimeout().dividedBy(HEARTBEATS_PER_TIMEOUT);
    var work = new FutureTask<>(() -> stages.run(held, stage));
    Thread.ofVirtual().name(held.claim().owner()).start(work);
    try {
      do {
        try {
          return work.get(beat.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException _) {
          activity.heartbeat(null);
        }
      } while (holds(held));
      return NextStage.now(stage);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Fenced) {
        return NextStage.now(stage);
      }
      log.warn("{} met a failure, and will go on from its journal", held.id(), e.getCause());
      // Temporal keeps failures in clear, so their text goes to the log alone.
      throw ApplicationFailure.newFailure("The worker's log has the cause.", "stage_failed");
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw ApplicationFailure.newFailure("The worker is shutting down.", "shutting_down");
    } finally {
      work.cancel(true);
    }
  }

  /** An outage of PostgreSQL is no reason to give up an answer that is being paid for. */
  private boolean holds(Plans.Held held) {
    try {
      return journal.superseded(List.of(held.claim())).isEmpty();
    } catch (DataAccessException _) {
      return true;
    }
  }
}
