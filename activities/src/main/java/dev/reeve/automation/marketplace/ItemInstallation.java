package dev.reeve.automation.marketplace;

import dev.reeve.migrations.jooq.tables.records.InstallationsRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An item as a commit of the brain for one project.
 *
 * @param canary its latest trial
 */
public record ItemInstallation(
    String id,
    String item,
    String project,
    Status status,
    String origin,
    String incumbent,
    String candidate,
    @Nullable String canary,
    Instant createdAt,
    @Nullable Instant activatedAt) {
  /** No session sees an inactive one. */
  public enum Status {
    INACTIVE,
    ACTIVE
  }

  static ItemInstallation of(InstallationsRecord row) {
    return new ItemInstallation(
        row.getId(),
        row.getItem(),
        row.getProject(),
        row.getActivatedAt() == null ? Status.INACTIVE : Status.ACTIVE,
        row.getOrigin(),
        row.getIncumbent(),
        row.getCandidate(),
        row.getCanary(),
        row.getCreatedAt(),
        row.getActivatedAt());
  }
}
