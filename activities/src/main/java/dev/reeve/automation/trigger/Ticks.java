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
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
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
      var key = new Firings.Key(tick.scenario(), tick.trigger(), workflow);
      Firings.Firing firing =
          firings.admit(key, occasionOf(tick, workflow), Integer.MAX_VALUE).orElseThrow();
      return !firing.id().equals(workflow)
          || (firing.runId() == null ? start(tick, key) : runs.get(firing.runId())).endedAt()
              != null;
    } catch (RuntimeException e) {
      log.warn("{} has not started its run: {}", workflow, e.toString());
      // Temporal keeps failures in clear, so their text stays out of it.
      String advice = "`reeve triggers history` or the worker's log has the cause.";
      throw e instanceof Failure failure && failure.kind() != Failure.Kind.UNAVAILABLE
          ? ApplicationFailure.newNonRetryableFailure(advice, failure.code())
          : ApplicationFailure.newFailure(advice, e.getClass().getSimpleName());
    }
  }

  private Run start(Tick tick, Firings.Key key) {
    return firings.start(
        key,
        key.id(),
        schedules.receiversOf(tick),
        once -> runs.start(scheduled(tick).start(Scope.of(Map.of()), key.id(), once)));
  }

  /** Temporal ends the id of a tick's workflow with the time for which it was scheduled. */
  private @Nullable String occasionOf(Tick tick, String workflow) {
    try {
      Instant due = Instant.parse(workflow.replace(TemporalSchedules.idOf(tick) + "-", ""));
      return ((Timing) scheduled(tick).cause())
          .clockChanges()
          .flatMap(changes -> changes.repeatedTime(due))
          .map(LocalDateTime::toString)
          .orElse(null);
    } catch (DateTimeParseException | Failure _) {
      // If the file is at fault, the start records that.
      return null;
    }
  }

  private Trigger scheduled(Tick tick) {
    return TriggerReader.find(scenarios.get(tick.scenario()), tick.trigger())
        .filter(trigger -> trigger.cause() instanceof Timing)
        .orElseThrow(() -> Triggers.noSchedule(tick));
  }
}
