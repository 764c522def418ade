package dev.reeve.automation.planner;

import dev.reeve.record.journal.Usage;
import dev.reeve.workflows.plan.Stage;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan, as people see it.
 *
 * @param stage null once it is closed
 * @param round one more than the times that it was sent back
 * @param reason why it waits with no card, or why it was closed without a run
 * @param usage what the planning has cost
 * @param details left out of lists
 */
public record Plan(
    String id,
    String goal,
    @Nullable String project,
    String role,
    Status status,
    @Nullable Stage stage,
    int round,
    @Nullable String approvalId,
    @Nullable String reason,
    @Nullable String runId,
    Usage usage,
    Instant createdAt,
    @Nullable Details details) {
  /** It goes between the first two, and then to one of the others. */
  public enum Status {
    PLANNING,
    WAITING,
    APPROVED,
    REJECTED,
    FAILED,
    STOPPED
  }

  /**
   * What has been planned so far.
   *
   * @param hops those of this round that have been answered
   * @param picture the blueprint as text
   * @param pipeline the scenario that its latest card stands for, in YAML
   */
  public record Details(
      List<Stage> hops,
      Blueprint blueprint,
      Cost estimate,
      String picture,
      @Nullable String pipeline) {}
}
