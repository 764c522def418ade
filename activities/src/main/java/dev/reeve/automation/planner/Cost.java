package dev.reeve.automation.planner;

import dev.reeve.base.text.Dollars;
import java.util.List;
import java.util.Locale;

/**
 * What tasks are expected to use.
 *
 * @param unpricedCalls calls on a model whose price is unknown, which make the cost a lower bound
 */
public record Cost(long calls, long tokens, long microUsd, long unpricedCalls) {
  static Cost of(List<Task> tasks) {
    Cost sum = new Cost(0, 0, 0, 0);
    for (Task task : tasks) {
      sum = task.estimate() == null ? sum : sum.plus(task.estimate());
    }
    return sum;
  }

  String inWords() {
    return String.format(
        Locale.ROOT,
        "%s (model calls: %,d; tokens: %,d)",
        Dollars.of(microUsd, unpricedCalls),
        calls,
        tokens);
  }

  private Cost plus(Task.Estimate estimate) {
    Long price = estimate.microUsd();
    return new Cost(
        calls + estimate.calls(),
        tokens + estimate.inputTokens() + estimate.outputTokens(),
        microUsd + (price == null ? 0 : price),
        unpricedCalls + (price == null ? estimate.calls() : 0));
  }
}
