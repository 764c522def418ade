package dev.reeve.automation.step;

import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The data of the event {@code step.changed}. The step's row has its result. */
record StepChange(
    String step,
    @Nullable Integer item,
    StepStatus status,
    int visit,
    int attempt,
    @Nullable String sessionId,
    @Nullable String runId,
    @Nullable Instant dueAt,
    @Nullable String errorCode) {
  static StepChange of(RunStepsRecord row) {
    return new StepChange(
        row.getStep(),
        row.getItem() == HeldRun.WHOLE ? null : row.getItem(),
        StepStatus.of(row),
        row.getVisit(),
        row.getAttempt(),
        row.getSession(),
        row.getChildRun(),
        row.getDueAt(),
        row.getErrorCode());
  }
}
