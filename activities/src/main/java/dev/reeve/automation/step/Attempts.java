package dev.reeve.automation.step;

import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import java.util.Optional;

/** How the attempts of one sort of work are made. Each call is part of the run's transaction. */
public interface Attempts {
  /** Sets the attempt going, and returns whether it now runs or waits. The row holds its task. */
  StepStatus begin(HeldRun run, Step step, RunStepsRecord row);

  /** Empty while it goes on. */
  Optional<Ending> ending(HeldRun run, RunStepsRecord row);

  /** Ends it early. Returns false if its {@link #ending} is yet to come. */
  boolean cancel(HeldRun run, RunStepsRecord row);
}
