package dev.reeve.automation.step;

import static dev.reeve.migrations.jooq.Tables.RUN_SIGNALS;

import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import java.util.Optional;
import org.jooq.impl.DSL;

/** Waits for a signal. One that came earlier counts, and each is taken by one step. */
final class EventAttempts implements Attempts {
  @Override
  public StepStatus begin(HeldRun run, Step step, RunStepsRecord row) {
    return StepStatus.WAITING;
  }

  @Override
  public Optional<Ending> ending(HeldRun run, RunStepsRecord row) {
    return run.sql()
        .selectFrom(RUN_SIGNALS)
        .where(
            RUN_SIGNALS.RUN_ID.eq(row.getRunId()),
            DSL.not(DSL.condition(RUN_SIGNALS.TAKEN)),
            RUN_SIGNALS.NAME.in(Json.read(row.getTask(), String[].class)))
        .orderBy(RUN_SIGNALS.POSITION)
        .limit(1)
        .fetchOptional(signal -> {
          signal.setTaken(true);
          signal.update();
          return Ending.succeeded()
              .with("event", signal.getName())
              .with("data", Json.MAPPER.readTree(signal.getData()));
        });
  }

  @Override
  public boolean cancel(HeldRun run, RunStepsRecord row) {
    return true;
  }
}
