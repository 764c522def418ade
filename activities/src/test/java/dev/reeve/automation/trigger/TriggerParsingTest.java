package dev.reeve.automation.trigger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.automation.scenario.Scenario;
import dev.reeve.base.failure.Failure;
import java.time.Instant;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriggerParsingTest {
  @Property(seed = "1", tries = 200)
  void aRangeWithAStepHoldsItsMultiples(
      @ForAll @IntRange(max = 30) int from,
      @ForAll @IntRange(min = 30, max = 59) int to,
      @ForAll @IntRange(min = 1, max = 60) int step) {
    var minutes = Cron.parse(from + "-" + to + "/" + step + " * * * *").getFirst().minutes();

    for (int minute = 0; minute < 60; minute++) {
      assertThat(minutes.contains(minute))
          .isEqualTo(minute >= from && minute <= to && (minute - from) % step == 0);
    }
  }

  @Property(seed = "2", tries = 1_000)
  void anyFieldIsReadOrRefusedWithAReason(
      @ForAll @StringLength(max = 6) @Chars({'*', ',', '-', '/', '0', '3', '7', 'x'})
          String field) {
    try {
      assertThat(Cron.parse("0 0 * * " + field).getFirst().weekdays())
          .isNotEmpty()
          .allMatch(day -> day >= 0 && day <= 6);
    } catch (Failure refused) {
      assertThat(refused.code()).isEqualTo("invalid_cron");
    }
  }

  @Test
  void eitherDayFieldMayMatchWhenBothAreGiven() {
    assertThat(Cron.parse("0 9 13 * FRI-sun"))
        .containsExactly(
            Cron.parse("0 9 13 * *").getFirst(), Cron.parse("0 9 * * 0,5,6").getFirst());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          triggers: { t: { cron: "0 25 * * *" } }                     | the hour is from 0 to 23
          triggers: { t: { cron: "0 0 30 feb *" } }                   | no such month
          triggers: { t: { cron: "0 0 0 * * *" } }                    | expected minute, hour
          triggers: { t: { cron: "@daily", timezone: Europe/Zurick } } | Europe/Zurich
          triggers: { t: { every: 1h, timezone: UTC } }               | unknown key
          triggers: { t: { every: 1h, with: { nope: 1 } } }           | no input "nope"
          triggers: { t: { every: 1h, webhook: github } }             | one of cron
          triggers: { t: { webhook: github } }                        | "secret" is missing
          triggers: { t: { webhook: github, secret: hunter2 } }       | named as its variable
          notify: [{ to: slack }]                                     | expected a URL
          notify: [{ to: telegram, on: always }]                      | unknown value
          """)
  void aMistakeIsNamedWithItsLine(String section, String message) {
    assertThatThrownBy(() -> TriggerReader.check(Scenario.parse("s", "prompt: Go\n" + section)))
        .hasMessageContainingAll("s.yaml:2", message);
  }

  /** The values are those that GitHub and the specification publish. */
  @Test
  void thePublishedSignaturesHold() {
    var gitHub =
        Map.of(
            "X-Hub-Signature-256",
            "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17");
    byte[] hello = "Hello, World!".getBytes(UTF_8);
    Instant then = Instant.ofEpochSecond(1_614_265_330);

    assertThat(Signature.GITHUB.holds("It's a Secret to Everybody", gitHub::get, hello, then))
        .isTrue();
    assertThat(Signature.GITHUB.holds("Another secret", gitHub::get, hello, then)).isFalse();
    assertThat(
            Signature.sign(
                "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
                "msg_p5jXN8AQM9LWM0D4loKWxJek",
                then,
                "{\"test\": 2432232314}".getBytes(UTF_8)))
        .containsValue("v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
  }
}
