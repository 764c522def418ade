package dev.reeve.cli.screen;

import java.math.BigDecimal;
import java.math.RoundingMode;
import tools.jackson.databind.JsonNode;

/** Words for a {@code usage}. An unknown price never reads as free. */
public final class Cost {
  private static final long MICRO_USD_PER_USD = 1_000_000;

  private Cost() {}

  public static String brief(JsonNode usage) {
    long microUsd = usage.path("microUsd").asLong(0);
    if (usage.path("calls").asLong(-1) == 0) {
      return "none recorded";
    }
    if (usage.path("unpricedCalls").asLong(0) == 0) {
      return dollars(microUsd);
    }
    return microUsd == 0 ? "unknown" : "at least " + dollars(microUsd);
  }

  public static String full(JsonNode usage) {
    if (usage.path("calls").asLong(0) == 0) {
      return brief(usage);
    }
    long unpriced = usage.path("unpricedCalls").asLong(0);
    long cached = usage.path("cacheReadTokens").asLong(0);
    long input =
        usage.path("inputTokens").asLong(0) + usage.path("cacheWriteTokens").asLong(0) + cached;
    return "%s%s; %s, %s in%s, %,d out"
        .formatted(
            brief(usage),
            unpriced == 0 ? "" : " (no price is known for " + Text.count(unpriced, "call") + ")",
            Text.count(usage.path("calls").asLong(0), "model call"),
            Text.count(input, "token"),
            cached == 0 ? "" : " (%,d cached)".formatted(cached),
            usage.path("outputTokens").asLong(0));
  }

  /** Rounds up, so that a small cost does not read as none. */
  private static String dollars(long microUsd) {
    int places = microUsd == 0 || microUsd >= MICRO_USD_PER_USD ? 2 : 4;
    return "$" + BigDecimal.valueOf(microUsd, 6).setScale(places, RoundingMode.UP).toPlainString();
  }
}
