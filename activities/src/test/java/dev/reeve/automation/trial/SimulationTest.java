package dev.reeve.automation.trial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.automation.trial.Comparison.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The default policies against outcomes, costs and times that are drawn at random. */
@Tag("improvement")
class SimulationTest {
  private static final int COMPARISONS_EACH = 4_000;

  private final Random random = new Random(10);

  /** A benchmark and the foundry have one protected task, which the change does not bear on. */
  @ParameterizedTest
  @CsvSource({"BENCHMARK, 6", "FOUNDRY, 3", "AB, 0"})
  void aChangeThatDoesNothingIsRarelyPromotedAndARealOneMostly(Kind kind, int tasks) {
    int size = kind == Kind.AB ? Pairs.blank().inputs() : tasks;
    Plan plan =
        Pairs.plan(
            kind,
            Pairs.blank().thresholds(size, kind != Kind.AB),
            IntStream.range(0, size)
                .mapToObj(n -> Pairs.task("task-" + n, kind != Kind.AB && n == 0))
                .toList());
    double falsely =
        DoubleStream.of(0.1, 0.3, 0.5, 0.7, 0.9, 1)
            .map(rate -> promoted(plan, rate, rate))
            .max()
            .orElseThrow();
    double rightly = promoted(plan, 0.3, 0.9);
    System.out.printf(
        "%s promotes: no change at most %.3f, 30%% to 90%% %.3f%n", kind, falsely, rightly);
    assertThat(falsely).isLessThanOrEqualTo(0.05);
    assertThat(rightly).isGreaterThanOrEqualTo(0.8);
  }

  @Test
  void aCanaryRarelyMissesARealHarm() {
    List<Task> tasks = IntStream.range(0, 6).mapToObj(n -> Pairs.task("task-" + n, false)).toList();
    Plan plan = Pairs.plan(Kind.CANARY, Pairs.blank().thresholds(tasks.size(), true), tasks);

    double harmful = promoted(plan, 0.9, 0.3);
    System.out.printf(
        "CANARY passes from 90%%: to 90%% %.3f, to 70%% %.3f, to 30%% %.3f%n",
        promoted(plan, 0.9, 0.9), promoted(plan, 0.9, 0.7), harmful);

    assertThat(harmful).isLessThanOrEqualTo(0.05);
  }

  private double promoted(Plan plan, double before, double after) {
    int promotions = 0;
    for (int comparison = 0; comparison < COMPARISONS_EACH; comparison++) {
      List<Pair> pairs = new ArrayList<>();
      for (int n = 0; n < plan.pairs(); n++) {
        boolean steady = plan.task(n).guarded();
        pairs.add(
            new Pair(
                plan.task(n).name(), n, draw(steady ? 1 : before), draw(steady ? 1 : after), null));
      }
      promotions += new Judge(plan, pairs).verdict().verdict() == Verdict.PROMOTE ? 1 : 0;
    }
    return (double) promotions / COMPARISONS_EACH;
  }

  private Trial draw(double rate) {
    return Pairs.trial(
        random.nextDouble() < rate ? Trial.Outcome.PASSED : Trial.Outcome.FAILED, noisy(), noisy());
  }

  private long noisy() {
    return Math.round(10_000 * Math.exp(random.nextGaussian()));
  }
}
