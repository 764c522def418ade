package dev.reeve.record.journal;

/**
 * What model calls used. The four token counts do not overlap.
 *
 * @param microUsd the cost of the priced calls, in millionths of a dollar
 * @param unpricedCalls calls whose price is not known, which make the cost a lower bound
 */
public record Usage(
    long calls,
    long inputTokens,
    long outputTokens,
    long cacheReadTokens,
    long cacheWriteTokens,
    long microUsd,
    long unpricedCalls) {
  public static final Usage NONE = new Usage(0, 0, 0, 0, 0, 0, 0);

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
        unpricedCalls + other.unpricedCalls);
  }
}
