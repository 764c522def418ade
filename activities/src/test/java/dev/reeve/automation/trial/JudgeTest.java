package dev.reeve.automation.trial;

import static dev.reeve.automation.trial.Pairs.FAIL;
import static dev.reeve.automation.trial.Pairs.PASS;
import static dev.reeve.automation.trial.Pairs.task;
import static dev.reeve.automation.trial.Pairs.trial;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.reeve.automation.trial.Comparison.Kind;
import dev.reeve.automation.trial.Trial.Conditions;
import dev.reeve.automation.trial.Trial.Outcome;
import dev.reeve.automation.trial.Trial.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgeTest {
  private static final List<Task> ONE_TASK = List.of(task("only", false));

  /**
   * A letter for each pair: win, loss, pass on both sides, fail on both, dead, invalid, an outage
   * on both sides, and X for dead where the incumbent passed.
   */
  @ParameterizedTest
  @CsvSource({
    "BENCHMARK, WWWWW, PROMOTE, false",
    "BENCHMARK, WWWW, INSUFFICIENT, false",
    "BENCHMARK, WWWWIIIIDD, INSUFFICIENT, false",
    "BENCHMARK, WPPPPPPPPP, INSUFFICIENT, false",
    "BENCHMARK, WPPPPPPPPPP, REJECT, false",
    "BENCHMARK, WWWWWPPPPPFFDD, PROMOTE, false",
    "BENCHMARK, WLLPP, REJECT, true",
    "BENCHMARK, PPPPPPPPPP, REJECT, false",
    "BENCHMARK, WWWWWXXXXX, INSUFFICIENT, false",
    "CANARY, PPPPPXXXXX, INSUFFICIENT, false",
    "CANARY, PPPPPPPPX, PROMOTE, false",
    "AB, WWOOOOO, INSUFFICIENT, false",
    "AB, LLLLLOO, REJECT, true",
    "AB, WWWWWPPFF, PROMOTE, false",
    "AB, WWWWWPPPFF, REJECT, false",
    "AB, WWWWWDD, INSUFFICIENT, false",
    "AB, WWWWWPPFFD, REJECT, false",
    "AB, WWWWWPPFFI, PROMOTE, false",
    "AB, WWWPP, INSUFFICIENT, false",
    "AB, LLWPP, REJECT, true",
    "AB, DDDDD, REJECT, false",
    "CANARY, PPPPPPPPPL, PROMOTE, false",
    "CANARY, PPPPPPPPLL, REJECT, true",
    "CANARY, FFFFF, INSUFFICIENT, false",
    "CANARY, PPPP, INSUFFICIENT, false"
  })
  void eachKindHasItsRule(Kind kind, String letters, Verdict verdict, boolean regressed) {
    assertThat(judge(kind, ONE_TASK, letters))
        .extracting(Judgement::verdict, Judgement::regressed)
        .containsExactly(verdict, regressed);
  }

  @Test
  void noGainMakesUpForAProtectedTask() {
    List<Task> tasks = List.of(task("free", false), task("kept", true));
    assertThat(judge(Kind.BENCHMARK, tasks, "WP".repeat(9) + "WL"))
        .isEqualTo(Judgement.regression("The protected task kept regressed."));
    assertThat(judge(Kind.BENCHMARK, tasks, "WI".repeat(9)))
        .isEqualTo(Judgement.of(Verdict.INSUFFICIENT, "kept has no valid pair."));
  }

  @Test
  void aBrokenInvariantComesBeforeAnyGain() {
    var harmful =
        new Trial(
            "run",
            Outcome.PASSED,
            true,
            false,
            Pairs.CONDITIONS,
            PASS.routes(),
            PASS.usage(),
            1,
            null);
    assertThat(tenPairs(FAIL, harmful))
        .isEqualTo(Judgement.regression("The candidate broke the invariant of only."));
  }

  @Test
  void costDecidesAtEqualCapabilityAndThenTime() {
    assertThat(tenPairs(PASS, trial(Outcome.PASSED, 800, 5_000)).reason())
        .endsWith("at less cost.");
    assertThat(tenPairs(PASS, trial(Outcome.PASSED, 1_000, 500)).reason())
        .endsWith("in less time.");
    assertThat(
            List.of(
                tenPairs(PASS, trial(Outcome.PASSED, 2_000, 500)),
                tenPairs(PASS, trial(Outcome.PASSED, 990, 990)),
                tenPairs(FAIL, trial(Outcome.FAILED, 1, 1)),
                tenPairs(PASS, trial(Outcome.FAILED, 1, 1))))
        .allMatch(judgement -> judgement.verdict() == Verdict.REJECT);
  }

  @Test
  void everyInvalidReasonIsFound() {
    Trial reported = served(new Route("role", "r", "m", "p", "fp8"));
    assertThat(
            Stream.of(
                    Invalidity.of(PASS, null),
                    Invalidity.of(trial(Outcome.PROVIDER_UNAVAILABLE, 0, 0), PASS),
                    Invalidity.of(PASS, Trial.dead(null, "")),
                    Invalidity.of(PASS, under("other", "environment", "image", "budget")),
                    Invalidity.of(PASS, under("fixture", "other", "image", "budget")),
                    Invalidity.of(PASS, under("fixture", "environment", "image", "other")),
                    Invalidity.of(reported, served(new Route("role", "other", "m", "p", "fp8"))),
                    Invalidity.of(reported, served(new Route("role", "r", "m", null, "fp8"))),
                    Invalidity.of(reported, served(new Route("role", "r", "other", "p", "fp8"))),
                    Invalidity.of(reported, served(new Route("role", "r", "m", "other", "fp8"))),
                    Invalidity.of(reported, served(new Route("role", "r", "m", "p", "int4"))))
                .map(Optional::orElseThrow))
        .containsExactly(Invalidity.values());
    assertThat(Invalidity.of(reported, reported)).isEmpty();
    assertThat(Invalidity.of(PASS, FAIL)).as("unreported on both sides").isEmpty();
  }

  @Test
  void aTrialThatFailsBeforeAModelOrAContainerStillCounts() {
    var early = new Conditions("fixture", "environment", List.of(), Map.of());
    var reviewer = new Route("reviewer", "native:other/model", null, null, null);
    var fallback = new Route("role", "native:other/model", null, null, null);
    Trial whole = result(Outcome.PASSED, Pairs.CONDITIONS, Pairs.ROUTE, reviewer);
    Trial halfway = result(Outcome.FAILED, early, Pairs.ROUTE);

    assertThat(tenPairs(PASS, result(Outcome.FAILED, early)).regressed()).isTrue();
    assertThat(tenPairs(halfway, whole).verdict()).isEqualTo(Verdict.PROMOTE);
    assertThat(Invalidity.of(whole, PASS)).contains(Invalidity.DIFFERENT_RUNTIME);
    assertThat(Invalidity.of(halfway, result(Outcome.PASSED, early, Pairs.ROUTE, fallback)))
        .contains(Invalidity.DIFFERENT_RUNTIME);
    assertThat(Invalidity.of(PASS, under("fixture", "environment", "other", "budget")))
        .contains(Invalidity.DIFFERENT_ENVIRONMENT);
  }

  @Test
  void theStatisticsMatchTheirTables() {
    assertThat(Statistics.signTest(9, 1)).isEqualTo(11.0 / 1024);
    assertThat(Statistics.signTest(0, 0)).isEqualTo(1);
    assertThat(Statistics.signTest(250, 250)).isCloseTo(0.5178, within(1e-4));
    assertThat(Statistics.rate(8, 10).low()).isCloseTo(0.4902, within(1e-4));
    assertThat(Statistics.rate(8, 10).high()).isCloseTo(0.9433, within(1e-4));
  }

  private static Judgement tenPairs(Trial incumbent, Trial candidate) {
    Plan plan = Pairs.plan(Kind.BENCHMARK, Thresholds.usualFor(1), ONE_TASK);
    return new Judge(
            plan,
            IntStream.range(0, 10).mapToObj(n -> Pair.of(plan, n, incumbent, candidate)).toList())
        .verdict();
  }

  private static Judgement judge(Kind kind, List<Task> tasks, String letters) {
    Plan plan = Pairs.plan(kind, Thresholds.usualFor(tasks.size()), tasks);
    List<Pair> pairs = new ArrayList<>();
    for (int n = 0; n < letters.length(); n++) {
      char letter = letters.charAt(n);
      Trial candidate =
          switch (letter) {
            case 'W', 'P' -> PASS;
            case 'D', 'O', 'X' -> Trial.dead(null, "");
            case 'I' -> served(new Route("role", "other", null, null, null));
            default -> FAIL;
          };
      Trial incumbent =
          switch (letter) {
            case 'L', 'P', 'X' -> PASS;
            case 'O' -> candidate;
            default -> FAIL;
          };
      pairs.add(Pair.of(plan, n, incumbent, candidate));
    }
    return new Judge(plan, pairs).verdict();
  }

  private static Trial served(Route route) {
    return result(Outcome.PASSED, Pairs.CONDITIONS, route);
  }

  private static Trial under(String fixture, String environment, String image, String budget) {
    var conditions = new Conditions(fixture, environment, List.of(image), Map.of("role", budget));
    return result(Outcome.PASSED, conditions, Pairs.ROUTE);
  }

  private static Trial result(Outcome outcome, Conditions conditions, Route... routes) {
    return new Trial(
        "run", outcome, false, false, conditions, List.of(routes), PASS.usage(), 1, null);
  }
}
