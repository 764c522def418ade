package dev.reeve.automation.trigger;

import static dev.reeve.migrations.jooq.Tables.SCHEDULES;
import static java.util.Objects.requireNonNullElse;

import dev.reeve.automation.scenario.Scenario;
import dev.reeve.automation.scenario.Scenarios;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.SchedulesRecord;
import dev.reeve.workflows.trigger.Tick;
import io.temporal.client.schedules.ScheduleException;
import io.temporal.client.schedules.ScheduleHandle;
import io.temporal.client.schedules.ScheduleState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes Temporal's schedules follow the brain's files. A row is written before its schedule is
 * made, and cleared after that is deleted, so none is ever lost from sight.
 */
public final class Schedules {
  /** Starts the id of each schedule, and of the workflows that it starts. */
  static final String PREFIX = "schedule/";

  private static final Logger log = LoggerFactory.getLogger(Schedules.class);
  private static final Duration VERIFY_EVERY = Duration.ofMinutes(1);
  private static final String UNMADE = "";

  private final Database database;
  private final Scenarios scenarios;
  private final TemporalSchedules temporal;
  private Instant verifiedAt = Instant.EPOCH;

  public Schedules(Database database, Scenarios scenarios, TemporalSchedules temporal) {
    this.database = database;
    this.scenarios = scenarios;
    this.temporal = temporal;
  }

  /** Asks Temporal only about what has changed, and now and then whether it still has the rest. */
  public synchronized void sync() {
    sync(verifiedAt.plus(VERIFY_EVERY).isBefore(Instant.now()));
  }

  /** With {@code verify}, a schedule that was deleted in Temporal is made again. */
  synchronized void sync(boolean verify) {
    Map<Tick, SchedulesRecord> left = new HashMap<>();
    database.sql().selectFrom(SCHEDULES).fetch().forEach(row -> left.put(tickOf(row), row));
    for (String name : scenarios.names()) {
      Scenario scenario;
      try {
        scenario = scenarios.get(name);
      } catch (Failure _) {
        // A slip of the pen deletes nothing. Its ticks fail, and say why.
        left.keySet().removeIf(tick -> tick.scenario().equals(name));
        continue;
      }
      for (Trigger trigger : TriggerReader.triggers(scenario)) {
        if (trigger.cause() instanceof Timing timing) {
          var tick = new Tick(name, trigger.name());
          keep(tick, timing, TriggerReader.receivers(scenario), left.remove(tick), verify);
        }
      }
    }
    left.values().stream().filter(row -> row.getDigest() != null).forEach(this::remove);
    verifiedAt = verify ? Instant.now() : verifiedAt;
  }

  /** As they were when the scenario's file could last be read. */
  List<Receiver> receiversOf(Tick tick) {
    return database
        .sql()
        .fetchOptional(SCHEDULES, is(tick))
        .map(row -> List.of(Json.read(row.getReceivers(), Receiver[].class)))
        .orElse(List.of());
  }

  private void keep(
      Tick tick,
      Timing timing,
      List<Receiver> receivers,
      @Nullable SchedulesRecord row,
      boolean verify) {
    String digest = Digests.of(Json.write(timing) + timing.makeUps());
    String whom = Json.write(receivers);
    if (row != null
        && digest.equals(row.getDigest())
        && whom.equals(row.getReceivers())
        && !(verify && temporal.describe(tick).isEmpty())) {
      return;
    }
    database
        .sql()
        .insertInto(SCHEDULES)
        .set(new SchedulesRecord(tick.scenario(), tick.trigger(), UNMADE, null, whom))
        .onConflict(SCHEDULES.SCENARIO, SCHEDULES.TRIGGER)
        .doUpdate()
        .set(SCHEDULES.DIGEST, UNMADE)
        .set(SCHEDULES.RECEIVERS, whom)
        .execute();
    try {
      temporal.put(tick, timing, row == null ? null : row.getPauseNote());
    } catch (ScheduleException e) {
      log.warn("Temporal did not take {}: {}", TemporalSchedules.idOf(tick), e.toString());
      return;
    }
    database
        .sql()
        .update(SCHEDULES)
        .set(SCHEDULES.DIGEST, digest)
        .setNull(SCHEDULES.PAUSE_NOTE)
        .where(is(tick))
        .execute();
  }

  /** A file may be gone for just a moment, as during a checkout, and that must not end a pause. */
  private void remove(SchedulesRecord row) {
    Tick tick = tickOf(row);
    temporal
        .describe(tick)
        .map(found -> found.getSchedule().getState())
        .filter(ScheduleState::isPaused)
        .ifPresent(state ->
            database
                .sql()
                .update(SCHEDULES)
                .set(SCHEDULES.PAUSE_NOTE, requireNonNullElse(state.getNote(), ""))
                .where(is(tick))
                .execute());
    var _ = temporal.change(tick, ScheduleHandle::delete);
    database.sql().deleteFrom(SCHEDULES).where(is(tick), SCHEDULES.PAUSE_NOTE.isNull()).execute();
    database.sql().update(SCHEDULES).setNull(SCHEDULES.DIGEST).where(is(tick)).execute();
  }

  private static Tick tickOf(SchedulesRecord row) {
    return new Tick(row.getScenario(), row.getTrigger());
  }

  private static Condition is(Tick tick) {
    return SCHEDULES.SCENARIO.eq(tick.scenario()).and(SCHEDULES.TRIGGER.eq(tick.trigger()));
  }
}
