package dev.reeve.automation.scenario;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.reeve.automation.step.StepStatus;
import dev.reeve.record.journal.Usage;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A run with all that it takes to draw it.
 *
 * @param usage of its steps' sessions and its sub-runs
 */
public record RunGraph(@JsonUnwrapped Run run, Usage usage, List<Node> steps, List<Edge> edges) {
  /**
   * A step, a state, or an item of a for-each.
   *
   * @param target its command, tool or scenario
   * @param approvalId the card that it waits on
   * @param dueAt when its sleep, its timeout or its delay before a retry ends
   * @param result what expressions see of it
   */
  public record Node(
      String name,
      @Nullable Integer item,
      String kind,
      @Nullable String target,
      StepStatus status,
      int visits,
      int attempt,
      @Nullable String sessionId,
      @Nullable String runId,
      @Nullable String approvalId,
      @Nullable Instant dueAt,
      @Nullable Instant startedAt,
      @Nullable Instant endedAt,
      @Nullable JsonNode result) {}

  /**
   * A need, from the step that is needed, or a transition.
   *
   * @param on the ending that a transition is for
   */
  public record Edge(String from, String to, Flow.@Nullable On on, @Nullable String condition) {}
}
