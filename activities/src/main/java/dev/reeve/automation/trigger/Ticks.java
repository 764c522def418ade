package dev.reeve.automation.trigger;

import static java.util.Objects.requireNonNull;

import dev.reeve.automation.scenario.Run;
import dev.reeve.automation.scenario.Runs;
import dev.reeve.automation.scenario.Scenarios;
import dev.reeve.automation.step.Scope;
import dev.reeve.base.failure.Failure;
import dev.reeve.workflows.trigger.Tick;
import dev.reeve.workflows.trigger.TickActivities;
import io.temporal.activity.Activity;
import io.temporal.failure.ApplicationFailure;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the runs of schedules. Whoever reaches Temporal can start only what a file schedules. */
public final class Ticks implements TickActivities {
  private static final Logger log = LoggerFactory.getLogger(Ticks.class);

  private final Scenarios scenarios;
  private final Runs runs;
  private final Schedules schedules;
  private final Firings firings;

  public Ticks(Scenarios scenarios, Runs runs, Schedules schedules, Firings firings) {
    this.scenarios = scenarios;
    this.runs = runs;
    this.schedules = schedules;
    this.firings = firings;
  }

  @Override
  public boolean runTick(Tick tick) {
    String workflow = requireNonNull(Activity.getExecutionContext().getInfo().getWorkflowId());
    try {
      return runOf(tick, workflow).endedAt() != null;
    } catch (RuntimeException e) {
      log.warn("{} has not started its run: {}", workflow, e.toString());
      // Temporal keeps failures in clear, so their text stays out of it.
      String advice = "`reeve triggers history` or the worker's log has the cause.";
      throw e instanceof Failure failure && failure.kind() != Failure.Kind.UNAVAILABLE
          ? ApplicationFailure.newNonRetryableFailure(advice, failure.code())
          : ApplicationFailure.newFailure(advice, e.getClass().getSimpleName());
    }
  }

  private Run runOf(Tick tick, String workflow) {
    var key = new Firings.Key(tick.scenario(), tick.trigger(), workflow);
    String known = firings.admit(key, Integer.MAX_VALUE).orElseThrow().runId();
    if (known != null) {
      return runs.get(known);
    }
    return firings.start(
        key,
        workflow,
        schedules.receiversOf(tick),
        once ->
            runs.start(
                TriggerReader.find(scenarios.get(tick.scenario()), tick.trigger())
                    .filter(trigger -> trigger.cause() instanceof Timing)
                    .orElseThrow(() -> Triggers.noSchedule(tick))
                    .start(Scope.of(Map.of()), workflow, once)));
  }
}
