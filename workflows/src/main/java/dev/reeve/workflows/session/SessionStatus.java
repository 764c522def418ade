package dev.reeve.workflows.session;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The answer to the {@code status} query.
 *
 * @param status {@code idle}, {@code running} or {@code waiting}
 * @param lastDecision what came of this run's latest {@code decide} signal
 */
public record SessionStatus(
    String sessionId,
    String status,
    @Nullable String approvalId,
    @Nullable Instant until,
    @Nullable String lastDecision) {
  public static final String IDLE = "idle";
  public static final String RUNNING = "running";
  public static final String WAITING = "waiting";
}
