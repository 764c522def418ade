package dev.reeve.automation.improve;

import dev.reeve.automation.improve.Improvement.Status;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.lease.Leases;
import dev.reeve.migrations.jooq.tables.records.ImprovementsRecord;
import dev.reeve.workflows.session.Progress;
import dev.reeve.workflows.session.Standing;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;

/** Takes an improvement a step further. A lease keeps two steps, or a step and a cancel, apart. */
public record Course(
    Improvements improvements, Leases leases, Drafting drafting, Judge judge, Verdicts verdicts) {
  /** The operator's own work in the brain's checkout, which will pass. */
  private static final Set<String> PASSING =
      Set.of("uncommitted_edits", "brain_busy", "brain_sparse");

  private static final Duration ANOTHER_LOOK = Duration.ofSeconds(30);

  Standing advance(String id) throws InterruptedException {
    try (var _ = leases.acquire(Improvement.owner(id))) {
      ImprovementsRecord row = improvements.row(id);
      row.setDetail(null);
      try {
        return Standing.of(step(row));
      } catch (Failure failure) {
        ImprovementsRecord stored = improvements.row(id);
        if (failure.kind() == Failure.Kind.UNAVAILABLE || PASSING.contains(failure.code())) {
          stored.setDetail(failure.getMessage());
          improvements.save(stored);
          return new Standing(Progress.PARKED, null, Instant.now().plus(ANOTHER_LOOK));
        }
        judge.cancel(stored);
        improvements.end(stored, Status.FAILED, failure.code(), failure.getMessage());
        return Standing.of(Progress.IDLE);
      }
    }
  }

  /** Safe to repeat. One that has ended stays as it is. */
  public Improvement cancel(String id) throws InterruptedException {
    var _ = improvements.row(id);
    try (var _ = leases.acquire(Improvement.owner(id))) {
      ImprovementsRecord row = improvements.row(id);
      if (row.getEndedAt() == null) {
        judge.cancel(row);
        improvements.end(row, Status.CANCELLED, null, "It was cancelled.");
      }
    }
    return improvements.get(id);
  }

  /** A step that leaves the status as it was waits for a wake. */
  private Progress step(ImprovementsRecord row) throws InterruptedException {
    String before = row.getStatus();
    switch (Words.to(Status.class, before)) {
      case REFLECTING -> drafting.reflect(row);
      case GUARDING -> drafting.guard(row);
      case EVALUATING -> verdicts.evaluate(row);
      case ACTIVATING -> verdicts.activate(row);
      case REVERTING -> verdicts.revert(row);
      case PROMOTED, REJECTED, CANCELLED, FAILED -> {}
    }
    if (row.getEndedAt() != null) {
      return Progress.IDLE;
    }
    improvements.save(row);
    return row.getStatus().equals(before) ? Progress.PARKED : Progress.MORE;
  }
}
