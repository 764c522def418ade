package dev.reeve.resource.breaker;

import com.google.common.primitives.Longs;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** When a provider says that it will serve again: by its fields first, and then by its words. */
public final class Resets {
  /** The longest allowance is a month's, so anything further off has been misread. */
  static final Duration FURTHEST = Duration.ofDays(35);

  private static final long FIRST_EPOCH_IN_MILLISECONDS = 100_000_000_000L;

  private Resets() {}

  /**
   * The instant may have passed already.
   *
   * @param header the reply's headers, by lower-case name
   * @param error the reply's error object
   * @param retryAfter what its Retry-After header asks for
   */
  public static Optional<Instant> find(
      Function<String, @Nullable String> header,
      JsonNode error,
      @Nullable Duration retryAfter,
      String words,
      Instant now) {
    return Stream.of(
            "rejected".equals(header.apply("anthropic-ratelimit-unified-status"))
                ? epoch(header.apply("anthropic-ratelimit-unified-reset"))
                : Optional.<Instant>empty(),
            epoch(error.path("resets_at").asString("")),
            number(error.path("resets_in_seconds").asString("")).map(now::plusSeconds),
            spentWindowOfCodex(header),
            "0".equals(header.apply("x-ratelimit-remaining"))
                ? epoch(header.apply("x-ratelimit-reset"))
                : Optional.<Instant>empty(),
            Optional.ofNullable(retryAfter).map(now::plus),
            ResetWords.read(words, now))
        .flatMap(Optional::stream)
        .filter(reset -> Duration.between(now, reset).abs().compareTo(FURTHEST) < 0)
        .findFirst();
  }

  private static Optional<Instant> spentWindowOfCodex(Function<String, @Nullable String> header) {
    return Stream.of("x-codex-primary-", "x-codex-secondary-")
        .filter(window -> String.valueOf(header.apply(window + "used-percent")).startsWith("100"))
        .flatMap(window -> epoch(header.apply(window + "reset-at")).stream())
        .max(Comparator.naturalOrder());
  }

  static Optional<Instant> epoch(@Nullable String text) {
    return number(text)
        .map(count ->
            count < FIRST_EPOCH_IN_MILLISECONDS
                ? Instant.ofEpochSecond(count)
                : Instant.ofEpochMilli(count));
  }

  private static Optional<Long> number(@Nullable String text) {
    return Optional.ofNullable(text).filter(digits -> digits.length() <= 13).map(Longs::tryParse);
  }
}
