package dev.reeve.workflows.session;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a turn's activity reports when it lets go of the session.
 *
 * @param approvalId the card that a parked turn waits on, if any
 * @param until when a parked turn is to run again, if no wake comes first
 * @param taskQueue of the host that must do the work, if that is another
 */
public record Standing(
    Progress progress,
    @Nullable String approvalId,
    @Nullable Instant until,
    @Nullable String taskQueue) {
  public Standing(Progress progress, @Nullable String approvalId, @Nullable Instant until) {
    this(progress, approvalId, until, null);
  }

  public static Standing of(Progress progress) {
    return new Standing(progress, null, null);
  }

  /** Older histories hold the progress alone, as a string, which Jackson reads through this. */
  public static Standing valueOf(String progress) {
    return of(Progress.valueOf(progress));
  }
}
