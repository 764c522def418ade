package dev.reeve.automation.step;

import static dev.reeve.migrations.jooq.Tables.RUNS;

import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import dev.reeve.record.journal.Event;
import dev.reeve.record.session.Confines;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * What cuts the run of a trial off from the outside. It raises no card, and only its origin hears
 * of its end.
 *
 * @param confines of each of its sessions
 * @param runtime replaces that of every role
 * @param skillsOf the project whose skills its sessions have
 */
public record Isolation(Confines confines, @Nullable String runtime, @Nullable String skillsOf) {
  static Optional<Isolation> of(RunsRecord run) {
    return Optional.ofNullable(run.getIsolation()).map(Isolation::read);
  }

  static @Nullable String runtimeOf(DSLContext sql, String run) {
    return sql.select(RUNS.ISOLATION)
        .from(RUNS)
        .where(RUNS.ID.eq(run))
        .fetchOptional(RUNS.ISOLATION)
        .map(stored -> read(stored).runtime())
        .orElse(null);
  }

  /** A step that waits for a person passes, since nothing after it can reach the outside. */
  static Event.ApprovalSettled approval(String call) {
    return new Event.ApprovalSettled(
        call, "none", Event.ApprovalSettled.Status.APPROVED, "trial", null, null);
  }

  private static Isolation read(String stored) {
    return Json.read(stored, Isolation.class);
  }
}
