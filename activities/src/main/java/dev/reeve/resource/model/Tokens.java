package dev.reeve.resource.model;

import tools.jackson.databind.JsonNode;

/**
 * The token counts of one call. The first four do not overlap.
 *
 * @param writtenForAnHour the part of the cache writes that Anthropic keeps longer, at a higher
 *     price
 */
record Tokens(long input, long output, long cacheRead, long cacheWrite, long writtenForAnHour) {
  static final Tokens UNREPORTED = new Tokens(0, 0, 0, 0, 0);

  /** Low for prose, so that an estimate errs towards spending a budget early. */
  private static final int BYTES_PER_TOKEN = 3;

  /** From OpenAI's form, where the prompt's count includes the cached tokens in its details. */
  static Tokens ofInclusive(JsonNode prompt, JsonNode details, long output) {
    long read = count(details.path("cached_tokens"));
    long written = count(details.path("cache_write_tokens"));
    return new Tokens(Math.max(0, count(prompt) - read - written), output, read, written, 0);
  }

  static long count(JsonNode number) {
    return Math.clamp(number.asLong(0), 0, Integer.MAX_VALUE);
  }

  long prompt() {
    return input + cacheRead + cacheWrite;
  }

  /** Estimates what the provider left out, so that budgets still bind. */
  Tokens orEstimated(long requestBytes, long answerBytes) {
    return new Tokens(
        prompt() > 0 ? input : Math.ceilDiv(requestBytes, BYTES_PER_TOKEN),
        output > 0 ? output : Math.ceilDiv(answerBytes, BYTES_PER_TOKEN),
        cacheRead,
        cacheWrite,
        writtenForAnHour);
  }
}
