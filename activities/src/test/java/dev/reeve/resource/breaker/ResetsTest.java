package dev.reeve.resource.breaker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResetsTest {
  private static final Instant NOW = Instant.parse("2027-01-02T15:00:00Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          2027-01-02T15:00:00Z; usage limit reached|1798905822; 2027-01-02T16:03:42Z
          2027-01-02T15:00:00Z; 5-hour limit · resets 5:03pm (Europe/Berlin); 2027-01-02T16:03:00Z
          2027-01-02T15:00:00Z; weekly limit · resets Jan 5, 3:03pm (Europe/Berlin); 2027-01-05T14:03:00Z
          2027-01-02T15:00:00Z; Your limit will reset at 1pm (Etc/GMT+5).; 2027-01-02T18:00:00Z
          2027-01-02T15:00:00Z; Your limit will reset at 12am.; 2027-01-03T00:00:00Z
          2027-01-02T15:00:00Z; resets 12:50pm (America/Los_Angeles); 2027-01-02T20:50:00Z
          2027-01-02T15:00:00Z; resets 7am (UTC); 2027-01-03T07:00:00Z
          2027-08-28T15:00:00Z; resets Aug 30 at 4am (Asia/Tokyo); 2027-08-29T19:00:00Z
          2027-01-02T15:00:00Z; weekly limit · resets Mon 12:00am; 2027-01-04T00:00:00Z
          2027-01-02T15:00:00Z; resets Saturday at 9am; 2027-01-09T09:00:00Z
          2027-01-02T15:00:00Z; resets tomorrow at 17:30 CET; 2027-01-03T16:30:00Z
          2027-01-02T15:00:00Z; You’ve hit it. Try again at 5:04 PM.; 2027-01-02T17:04:00Z
          2027-01-02T15:00:00Z; or try again at Jan 5th, 2027 3:04 PM.; 2027-01-05T15:04:00Z
          2026-08-19T15:00:00Z; try again at Aug 20, 2026, 7:38 AM; 2026-08-20T07:38:00Z
          2027-01-02T15:00:00Z; try again in 5 days 22 hours 11 minutes.; 2027-01-08T13:11:00Z
          2027-01-02T15:00:00Z; It will reset in 2 hours and 5 minutes.; 2027-01-02T17:05:00Z
          2027-01-02T15:00:00Z; Please try again in 1m11.054s.; 2027-01-02T15:01:11.054Z
          2027-01-02T15:00:00Z; Please try again in 20ms.; 2027-01-02T15:00:00.020Z
          2026-07-29T15:00:00Z; It will reset at 2026-07-30 16:11:46 +0800 CST.; 2026-07-30T08:11:46Z
          2027-01-02T15:00:00Z; You will regain access on 2027-02-01 at 00:00 UTC.; 2027-02-01T00:00:00Z
          2027-01-02T15:00:00Z; Retry later. It resets at 2027-01-02T18:00:00.5Z; 2027-01-02T18:00:00Z
          2026-12-30T15:00:00Z; resets Jan 2, 7am (Europe/Zurich); 2027-01-02T06:00:00Z
          2027-03-27T22:00:00Z; resets 9am (Europe/Berlin); 2027-03-28T07:00:00Z
          2027-03-27T22:00:00Z; resets 2:30am (Europe/Berlin); 2027-03-28T01:30:00Z
          2027-10-30T23:00:00Z; resets 2:30am (Europe/Berlin); 2027-10-31T00:30:00Z
          2027-10-31T01:05:00Z; resets 2:30am (Europe/Berlin); 2027-10-31T01:30:00Z
          2027-01-02T16:03:20Z; resets 5:03pm (Europe/Berlin); 2027-01-02T16:03:00Z
          2027-01-01T00:00:30Z; resets Dec 31, 11:59pm; 2026-12-31T23:59:00Z
          """)
  void theProvidersWordsAreRead(Instant now, String words, Instant reset) {
    assertThat(ResetWords.read(words, now)).contains(reset);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "You're out of extra usage",
        "Please try again later.",
        "Try again after 3 attempts",
        "resets 25:61 (UTC)",
        "resets 5pm (Mars/Olympus)",
        "resets Feb 30, 5pm",
        "try again in 400 days",
        "Retry monitoring the job",
        "connection reset by peer"
      })
  void whatNamesNoUsableTimeGivesNone(String words) {
    assertThat(find(Map.of(), "{}", null, words)).isEmpty();
  }

  @Test
  void fieldsComeBeforeRetryAfterAndThatBeforeWords() {
    Instant reset = NOW.plusSeconds(7_242);
    String epoch = Long.toString(reset.getEpochSecond());
    Duration minute = Duration.ofMinutes(1);
    String words = "try again in 5s";
    String unified = "anthropic-ratelimit-unified-";

    assertThat(
            find(
                Map.of(unified + "status", "rejected", unified + "reset", epoch),
                "{}",
                minute,
                words))
        .contains(reset);
    assertThat(find(Map.of(), "{\"resets_at\": " + epoch + "}", minute, words)).contains(reset);
    assertThat(find(Map.of(), "{\"resets_in_seconds\": 7242}", minute, words)).contains(reset);
    assertThat(
            find(
                Map.of(
                    "x-codex-secondary-used-percent", "100.0", "x-codex-secondary-reset-at", epoch),
                "{}",
                minute,
                words))
        .contains(reset);
    assertThat(
            find(
                Map.of("x-ratelimit-remaining", "0", "x-ratelimit-reset", epoch + "000"),
                "{}",
                minute,
                words))
        .contains(reset);
    assertThat(
            find(
                Map.of(unified + "status", "allowed", unified + "reset", epoch),
                "{}",
                minute,
                words))
        .contains(NOW.plus(minute));
    assertThat(find(Map.of(), "{}", null, words)).contains(NOW.plusSeconds(5));
  }

  @Property(seed = "4", tries = 500)
  void aLocalTimeIsReadBackInAnyZoneAndSeason(
      @ForAll @IntRange(max = 3 * 365 * 24) int hours,
      @ForAll @IntRange(min = 1, max = 7 * 24 * 60) int minutesAhead,
      @ForAll("zones") ZoneId zone) {
    Instant now = NOW.plus(hours, ChronoUnit.HOURS);
    var reset = now.plus(minutesAhead, ChronoUnit.MINUTES).atZone(zone);
    String words =
        DateTimeFormatter.ofPattern("'resets' MMM d, h:mma '('VV')'", Locale.US).format(reset);

    assertThat(ResetWords.read(words, now).orElseThrow())
        .isIn(reset.toInstant(), reset.withEarlierOffsetAtOverlap().toInstant());
  }

  @Property(seed = "5", tries = 2_000)
  void noSentenceBreaksIt(@ForAll("scraps") String words) {
    assertThat(find(Map.of(), "{}", null, "resets " + words).stream())
        .allMatch(reset -> Duration.between(NOW, reset).abs().compareTo(Resets.FURTHEST) < 0);
  }

  @Provide
  Arbitrary<ZoneId> zones() {
    return Arbitraries.of(ZoneId.getAvailableZoneIds().stream().sorted().toList()).map(ZoneId::of);
  }

  @Provide
  Arbitrary<String> scraps() {
    return Arbitraries.of(
            "Mon",
            "Feb",
            " ",
            " ",
            "31",
            "0",
            "999999",
            ":",
            "pm",
            "(",
            ")",
            "UTC",
            "+",
            "-",
            "T",
            "d",
            "|",
            ",",
            "2027-13-",
            "at ",
            ".")
        .list()
        .ofMaxSize(10)
        .map(parts -> String.join("", parts));
  }

  private static Optional<Instant> find(
      Map<String, String> headers, String error, Duration retryAfter, String words) {
    return Resets.find(headers::get, Json.MAPPER.readTree(error), retryAfter, words, NOW);
  }
}
