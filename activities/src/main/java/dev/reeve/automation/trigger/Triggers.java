package dev.reeve.automation.trigger;

import dev.reeve.automation.scenario.Scenarios;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.secret.Secrets;
import dev.reeve.resource.project.Projects;
import dev.reeve.workflows.trigger.Tick;
import io.temporal.client.schedules.ScheduleDescription;
import io.temporal.client.schedules.ScheduleHandle;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The brain's triggers, as an operator sees and steers them. */
public final class Triggers {
  /**
   * A schedule or a webhook. A scenario whose file is broken has one item, with only the problem.
   *
   * @param problem why it can start no run
   */
  public record Listed(
      String scenario,
      @Nullable String name,
      @Nullable Schedule schedule,
      @Nullable Webhook webhook,
      Firings.@Nullable Firing last,
      @Nullable String problem) {}

  /**
   * The timing is the file's, and the rest is Temporal's.
   *
   * @param skipped ticks that met a run which had not ended
   * @param missed ticks that were too late to catch up on
   */
  public record Schedule(
      String id,
      Timing timing,
      boolean paused,
      @Nullable String note,
      List<Instant> next,
      long skipped,
      long missed) {}

  /** The secret is given by its name. */
  public record Webhook(String path, Signature signature, String secret, List<String> events) {}

  private final Scenarios scenarios;
  private final Schedules schedules;
  private final TemporalSchedules temporal;
  private final Firings firings;
  private final Secrets secrets;
  private final Projects projects;

  public Triggers(
      Scenarios scenarios,
      Schedules schedules,
      TemporalSchedules temporal,
      Firings firings,
      Secrets secrets,
      Projects projects) {
    this.scenarios = scenarios;
    this.schedules = schedules;
    this.temporal = temporal;
    this.firings = firings;
    this.secrets = secrets;
    this.projects = projects;
  }

  public Page<Listed> list(Paging paging) {
    schedules.sync(true);
    return paging.slice(scenarios.names().stream().flatMap(this::of).toList());
  }

  public Listed get(String scenario, String name) {
    schedules.sync(true);
    return listed(
        TriggerReader.find(scenarios.get(scenario), name)
            .orElseThrow(() ->
                Failure.notFound(
                    "trigger_not_found", scenario + " has no trigger \"" + name + "\".")));
  }

  public void pause(String scenario, String name) {
    change(new Tick(scenario, name), schedule -> schedule.pause("Paused through Reeve"));
  }

  public void resume(String scenario, String name) {
    change(new Tick(scenario, name), schedule -> schedule.unpause("Resumed through Reeve"));
  }

  /** Ticks now, paused or not, under the schedule's rule for overlaps. */
  public void fire(String scenario, String name) {
    change(new Tick(scenario, name), ScheduleHandle::trigger);
  }

  static Failure noSchedule(Tick tick) {
    return Failure.notFound(
        "trigger_not_found", tick.scenario() + " has no schedule \"" + tick.trigger() + "\".");
  }

  private void change(Tick tick, Consumer<ScheduleHandle> change) {
    schedules.sync(true);
    if (!temporal.change(tick, change)) {
      throw noSchedule(tick);
    }
  }

  private Stream<Listed> of(String scenario) {
    List<Trigger> triggers;
    try {
      triggers = TriggerReader.triggers(scenarios.get(scenario));
    } catch (Failure broken) {
      return Stream.of(new Listed(scenario, null, null, null, null, broken.getMessage()));
    }
    return triggers.stream().map(this::listed);
  }

  private Listed listed(Trigger trigger) {
    String scenario = trigger.scenario();
    Firings.Firing last =
        firings.list(scenario, trigger.name(), Paging.of(null, 1)).items().stream()
            .findFirst()
            .orElse(null);
    return switch (trigger.cause()) {
      case Timing timing -> {
        Schedule schedule =
            temporal
                .describe(new Tick(scenario, trigger.name()))
                .map(found -> schedule(found, timing))
                .orElse(null);
        String problem =
            schedule == null ? "Temporal does not have it. See the log." : problemOf(trigger);
        yield new Listed(scenario, trigger.name(), schedule, null, last, problem);
      }
      case Hook hook -> {
        var webhook =
            new Webhook(
                Webhooks.PATH + trigger.path(), hook.signature(), hook.secret(), hook.events());
        yield new Listed(scenario, trigger.name(), null, webhook, last, problemOf(trigger));
      }
    };
  }

  private @Nullable String problemOf(Trigger trigger) {
    try {
      String project =
          trigger.project() != null
              ? trigger.project()
              : scenarios.get(trigger.scenario()).project();
      if (project != null) {
        var _ = projects.usable(project);
      }
      return trigger.cause() instanceof Hook hook && secrets.find(hook.secret()).isEmpty()
          ? "Its secret is missing. Run: reeve secrets set " + hook.secret()
          : null;
    } catch (Failure unusable) {
      return unusable.getMessage();
    }
  }

  private static Schedule schedule(ScheduleDescription found, Timing timing) {
    var state = Objects.requireNonNull(found.getSchedule().getState());
    return new Schedule(
        found.getId(),
        timing,
        state.isPaused(),
        state.isPaused() ? state.getNote() : null,
        state.isPaused() ? List.of() : found.getInfo().getNextActionTimes(),
        found.getInfo().getNumActionsSkippedOverlap(),
        found.getInfo().getNumActionsMissedCatchupWindow());
  }
}
