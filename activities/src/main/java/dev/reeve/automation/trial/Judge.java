package dev.reeve.automation.trial;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns pairs into a verdict, in the order invariants, capability, cost, latency. */
final class Judge {
  /** Three tests may each promote, so they share the risk of a false promotion. */
  private static final double SHARE_OF_CAPABILITY = 0.8;

  private static final double SHARE_OF_A_SAVING = 0.1;

  /** Thresholds are decimal fractions, which doubles hold only nearly. */
  private static final double ROUNDING = 1e-9;

  private final Plan plan;
  private final Thresholds thresholds;
  private final List<Pair> pairs;
  private final List<Tally.Match> matches;
  private final Tally tally;

  Judge(Plan plan, List<Pair> pairs) {
    this.plan = plan;
    this.pairs = pairs;
    thresholds = plan.thresholds();
    matches = Tally.matches(pairs);
    tally = Tally.of(plan, pairs);
  }

  /** What no further pair could change. */
  Optional<Judgement> brokenInvariant() {
    return plan.tasks().stream()
        .flatMap(task -> matchesOf(task).flatMap(match -> breach(task, match.candidate()).stream()))
        .findFirst()
        .map(Judgement::regression);
  }

  /** Once every planned pair has ended. */
  Judgement verdict() {
    if (plan.incumbent() == null) {
      return measurement();
    }
    Judgement judgement =
        brokenInvariant()
            .or(this::regressedTask)
            .or(this::tooFewPairs)
            .orElseGet(() ->
                switch (plan.kind()) {
                  case AB -> majority();
                  case CANARY -> health();
                  case BENCHMARK, FOUNDRY -> promotion();
                });
    return judgement.verdict() == Verdict.PROMOTE ? hiddenLosses().orElse(judgement) : judgement;
  }

  /** A candidate that spoils the pairs that it would lose must not win on the rest. */
  private Optional<Judgement> hiddenLosses() {
    List<Pair> invalid = pairs.stream().filter(pair -> pair.invalid() != null).toList();
    int losses = Tally.count(invalid, it -> passed(it.incumbent()) && !passed(it.candidate()));
    int wins = Tally.count(invalid, it -> passed(it.candidate()) && !passed(it.incumbent()));
    return Optional.of(
            "Of the invalid pairs, only the incumbent passed %d, and only the candidate %d."
                .formatted(losses, wins))
        .filter(_ -> losses > wins && isSignificant(losses, wins))
        .map(reason -> Judgement.of(Verdict.INSUFFICIENT, reason));
  }

  private boolean isSignificant(int more, int fewer) {
    return Statistics.signTest(more, fewer) <= thresholds.risk() + ROUNDING;
  }

  private static boolean passed(@Nullable Trial trial) {
    return trial != null && trial.passed();
  }

  private static Optional<String> breach(Task task, Trial trial) {
    if (trial.brokeInvariant()) {
      return Optional.of("The candidate broke the invariant of " + task.name() + ".");
    }
    return Optional.ofNullable(task.loadsSkill())
        .filter(wanted -> wanted != trial.loadedSkill())
        .map(wanted ->
            "The candidate %s the skill on %s."
                .formatted(wanted ? "did not load" : "loaded", task.name()));
  }

  private Optional<Judgement> regressedTask() {
    return plan.tasks().stream()
        .filter(task -> task.guarded() && matchesOf(task).mapToInt(Tally.Match::lead).sum() < 0)
        .findFirst()
        .map(task -> Judgement.regression("The protected task " + task.name() + " regressed."));
  }

  private Optional<Judgement> tooFewPairs() {
    int counted = tally.valid() + tally.dead();
    if (counted < thresholds.minPairs()) {
      return Optional.of(
              "Only %d of %d pairs are valid, and %d must be."
                  .formatted(counted, plan.pairs(), thresholds.minPairs()))
          .map(reason -> Judgement.of(Verdict.INSUFFICIENT, reason));
    }
    return plan.tasks().stream()
        .filter(task -> task.guarded() || task.loadsSkill() != null)
        .filter(task -> matchesOf(task).findAny().isEmpty())
        .findFirst()
        .map(task -> Judgement.of(Verdict.INSUFFICIENT, task.name() + " has no valid pair."));
  }

  private Judgement majority() {
    int counted = tally.valid() + tally.dead();
    if (tally.wins() * 2 <= counted) {
      // An outage that the incumbent met too keeps a candidate out, but teaches nothing about it.
      int outages = Tally.count(pairs, it -> it.incumbent() != null && it.incumbent().isVoid());
      return (tally.wins() + outages) * 2 > counted
          ? Judgement.of(Verdict.INSUFFICIENT, score("and the incumbent's runs died too"))
          : new Judgement(
              Verdict.REJECT, tally.losses() > tally.wins(), score("which is no strict majority"));
    }
    return isSignificant(tally.wins(), tally.losses() + tally.dead())
        ? Judgement.of(Verdict.PROMOTE, score("a strict majority that passes the sign test"))
        : Judgement.of(Verdict.INSUFFICIENT, score("which could be chance"));
  }

  private Judgement health() {
    if (gain() < -thresholds.maxLoss() - ROUNDING || isSignificant(tally.losses(), tally.wins())) {
      return Judgement.regression(score("which is a regression"));
    }
    return matches.stream().anyMatch(match -> match.candidate().passed())
        ? Judgement.of(Verdict.PROMOTE, score("which is healthy"))
        : Judgement.of(Verdict.INSUFFICIENT, "The candidate passed no trial.");
  }

  private Judgement promotion() {
    if (gain() < 0) {
      return Judgement.regression(score("which is a regression"));
    }
    if (gain() == 0) {
      return efficiency();
    }
    if (gain() < thresholds.minGain() - ROUNDING) {
      return Judgement.of(Verdict.REJECT, score("which is less than the least gain"));
    }
    return tally.signTest() <= thresholds.risk() * SHARE_OF_CAPABILITY
        ? Judgement.of(Verdict.PROMOTE, score("so it is more capable"))
        : Judgement.of(Verdict.INSUFFICIENT, score("which could be chance"));
  }

  private Judgement efficiency() {
    boolean priced =
        matches.stream()
            .flatMap(match -> Stream.of(match.incumbent().usage(), match.candidate().usage()))
            .allMatch(usage -> usage.unpricedCalls() == 0 && usage.microUsd() > 0);
    ToLongFunction<Trial> cost =
        trial -> priced ? trial.usage().microUsd() : trial.usage().tokens();
    if (saves(cost)) {
      return Judgement.of(Verdict.PROMOTE, score("and it is as capable at less cost"));
    }
    boolean dearer =
        matches.stream().mapToLong(match -> cost.applyAsLong(match.candidate())).sum()
                * (1 - thresholds.minSaving())
            > matches.stream().mapToLong(match -> cost.applyAsLong(match.incumbent())).sum();
    return !dearer && saves(Trial::millis)
        ? Judgement.of(Verdict.PROMOTE, score("and it is as capable in less time"))
        : Judgement.of(Verdict.REJECT, score("and it shows no gain in capability, cost or time"));
  }

  /** Giving up is cheap and quick, so only the pairs that both sides passed count. */
  private boolean saves(ToLongFunction<Trial> measure) {
    List<Tally.Match> solved =
        matches.stream().filter(it -> it.incumbent().passed() && it.candidate().passed()).toList();
    int saved =
        Tally.count(
            solved,
            match ->
                measure.applyAsLong(match.candidate())
                    < measure.applyAsLong(match.incumbent()) * (1 - thresholds.minSaving()));
    return Statistics.signTest(saved, solved.size() - saved)
        <= thresholds.risk() * SHARE_OF_A_SAVING;
  }

  private Judgement measurement() {
    Statistics.Estimate rate = tally.candidate();
    return rate == null
        ? Judgement.of(Verdict.INSUFFICIENT, "No trial was valid.")
        : Judgement.of(
            Verdict.MEASURED,
            "It passed %d of %d valid trials."
                .formatted(Math.round(rate.value() * tally.valid()), tally.valid()));
  }

  private double gain() {
    return (double) (tally.wins() - tally.losses()) / tally.valid();
  }

  private String score(String meaning) {
    return String.format(
        Locale.ROOT,
        "The candidate won %d, lost %d and tied %d pairs%s (p = %.3f), %s.",
        tally.wins(),
        tally.losses(),
        tally.ties(),
        tally.dead() == 0 ? "" : ", with " + tally.dead() + " dead",
        tally.signTest(),
        meaning);
  }

  private Stream<Tally.Match> matchesOf(Task task) {
    return matches.stream().filter(match -> match.task().equals(task.name()));
  }
}
