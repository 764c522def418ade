package dev.reeve.cli.screen;

import dev.reeve.base.text.Dollars;
import tools.jackson.databind.JsonNode;

/** Words for a {@code usage}. An unknown price never reads as free. */
public final class Cost {
  private Cost() {}

  public static String brief(JsonNode usage) {
    long microUsd = usage.path("microUsd").asLong(0);
    if (usage.path("calls").asLong(-1) == 0) {
      return "none recorded";
    }
    return Dollars.of(microUsd, usage.path("unpricedCalls").asLong(0));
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
}
