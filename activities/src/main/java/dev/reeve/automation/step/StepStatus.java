package dev.reeve.automation.step;

import dev.reeve.base.db.Words;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;

/** Where a step stands. */
public enum StepStatus {
  /** It has not begun, or its next attempt has not. */
  PENDING,
  RUNNING,
  /** For a person, an event or a time. */
  WAITING,
  SUCCEEDED,
  FAILED,
  SKIPPED,
  STOPPED;

  public static StepStatus of(RunStepsRecord step) {
    return Words.to(StepStatus.class, step.getStatus());
  }

  public boolean hasEnded() {
    return this != PENDING && this != RUNNING && this != WAITING;
  }
}
