package dev.reeve.automation.trial;

/**
 * The policy of a manifest.
 *
 * @param replicates pairs for each task
 * @param minPairs valid pairs, below which nothing is promoted
 * @param confidence one less the greatest chance of promoting a change that does nothing
 * @param minGain in the pass rate, for a promotion by capability
 * @param minSaving the share of cost or time that a trial must save to count as cheaper or faster
 * @param maxLoss in the pass rate, for a healthy canary
 */
public record Thresholds(
    int replicates,
    int minPairs,
    double confidence,
    double minGain,
    double minSaving,
    double maxLoss) {
  /**
   * Enough to promote a lift from 30% to 90% four times in five, with a third of them a control.
   */
  private static final int USUAL_PAIRS = 18;

  static Thresholds usualFor(int tasks) {
    return new Thresholds(Math.ceilDiv(USUAL_PAIRS, Math.max(1, tasks)), 5, 0.95, 0.1, 0.1, 0.1);
  }

  double risk() {
    return 1 - confidence;
  }
}
