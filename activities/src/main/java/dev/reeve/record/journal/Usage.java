package dev.reeve.record.journal;

/**
 * What model calls used. The four token counts do not overlap.
 *
 * @param microUsd the cost of the priced calls, in millionths of a dollar
 * @param unpricedCalls calls whose price is not known, which make the cost a lower bound
 * @param workMillis how long the turn worked up to their answers, not counting any time parked
 */
public record Usage(
    long calls,
    long inputTokens,
    long outputTokens,
    long cacheReadTokens,
    long cacheWriteTokens,
    long microUsd,
    long unpricedCalls,
    long workMillis) {
  public static final Usage NONE = new Usage(0, 0, 0, 0, 0, 0, 0);

  public Usage(
      long calls,
      long inputTokens,
      long outputTokens,
      long cacheReadTokens,
      long cacheWriteTokens,
      long microUsd,
      long unpricedCalls) {
    this(
        calls,
        inputTokens,
        outputTokens,
        cacheReadTokens,
        cacheWriteTokens,
        microUsd,
        unpricedCalls,
        0);
  }

  public Usage after(long millis) {
    return plus(new Usage(0, 0, 0, 0, 0, 0, 0, millis));
  }

  public Usage lastingAtLeast(long millis) {
    return after(Math.max(0, millis - workMillis));
  }

  public long tokens() {
    return inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens;
  }

  public Usage plus(Usage other) {
    return new Usage(
        calls + other.calls,
        inputTokens + other.inputTokens,
        outputTokens + other.outputTokens,
        cacheReadTokens + other.cacheReadTokens,
        cacheWriteTokens + other.cacheWriteTokens,
        microUsd + other.microUsd,
        unpricedCalls + other.unpricedCalls,
        workMillis + other.workMillis);
  }
}
