package dev.reeve.automation.planner;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.record.action.Capability;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One task of a plan. Each hop after the decomposition fills in some of its fields.
 *
 * @param needs the ids of the tasks that come first
 * @param approval whether a person is asked before it starts
 */
public record Task(
    String id,
    String title,
    String instructions,
    List<String> needs,
    List<Capability> capabilities,
    @Nullable String role,
    List<Output> outputs,
    List<Check> checks,
    @Nullable Risk risk,
    @Nullable String riskReason,
    boolean approval,
    @Nullable Estimate estimate) {
  /** A file that it must leave in its artifacts directory. */
  public record Output(String file, String description) {}

  /** What holds once it is done, and the command that shows it, if one can. */
  public record Check(String criterion, @Nullable String command) {}

  /** How much harm it could do. */
  public enum Risk {
    LOW,
    MEDIUM,
    HIGH
  }

  /**
   * The counts are the model's, over all the task's calls.
   *
   * @param microUsd what they cost on its role's runtime, if that has a known price
   */
  public record Estimate(
      long calls, long inputTokens, long outputTokens, @Nullable Long microUsd) {}

  public Task {
    needs = requireNonNullElse(needs, List.<String>of()).stream().distinct().toList();
    capabilities = requireNonNullElse(capabilities, List.of());
    outputs = requireNonNullElse(outputs, List.of());
    checks = requireNonNullElse(checks, List.of());
    approval |= risk == Risk.HIGH;
  }

  List<String> commands() {
    return checks.stream().map(Check::command).filter(Objects::nonNull).toList();
  }
}
