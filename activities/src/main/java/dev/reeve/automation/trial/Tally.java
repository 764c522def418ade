package dev.reeve.automation.trial;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the pairs add up to. A win is a pair that only the candidate passed.
 *
 * @param valid the pairs that are evidence, or without an incumbent the trials
 * @param dead the pairs of an A/B that count against the candidate because a run died
 * @param signTest the chance of such a lead if the candidate did nothing
 * @param gain the candidate's pass rate less the incumbent's. Each estimate is null without data
 */
public record Tally(
    int valid,
    int wins,
    int losses,
    int ties,
    int dead,
    int invalid,
    double signTest,
    Statistics.@Nullable Estimate incumbent,
    Statistics.@Nullable Estimate candidate,
    Statistics.@Nullable Estimate gain) {

  /** A valid pair. */
  record Match(String task, Trial incumbent, Trial candidate) {
    int lead() {
      return Boolean.compare(candidate.passed(), incumbent.passed());
    }
  }

  static List<Match> matches(List<Pair> pairs) {
    return pairs.stream()
        .filter(pair -> pair.invalid() == null && pair.incumbent() != null)
        .map(it ->
            new Match(it.task(), requireNonNull(it.incumbent()), requireNonNull(it.candidate())))
        .toList();
  }

  static Tally of(Plan plan, List<Pair> pairs) {
    if (plan.incumbent() == null) {
      return alone(pairs.stream().flatMap(pair -> Stream.ofNullable(pair.candidate())).toList());
    }
    List<Match> matches = matches(pairs);
    int valid = matches.size();
    int wins = count(matches, match -> match.lead() > 0);
    int losses = count(matches, match -> match.lead() < 0);
    int dead =
        plan.kind() == Comparison.Kind.AB
            ? count(
                pairs,
                it ->
                    it.invalid() == Invalidity.DEAD_RUN
                        || it.invalid() == Invalidity.PROVIDER_UNAVAILABLE)
            : 0;
    return new Tally(
        valid,
        wins,
        losses,
        valid - wins - losses,
        dead,
        pairs.size() - valid - dead,
        Statistics.signTest(wins, losses + dead),
        rate(count(matches, match -> match.incumbent().passed()), valid),
        rate(count(matches, match -> match.candidate().passed()), valid),
        valid == 0 ? null : Statistics.gain(wins, losses, valid));
  }

  static <T> int count(List<T> items, Predicate<T> which) {
    return (int) items.stream().filter(which).count();
  }

  private static Tally alone(List<Trial> trials) {
    int invalid = count(trials, trial -> Invalidity.of(trial, trial).isPresent());
    int valid = trials.size() - invalid;
    return new Tally(
        valid, 0, 0, 0, 0, invalid, 1, null, rate(count(trials, Trial::passed), valid), null);
  }

  private static Statistics.@Nullable Estimate rate(int passes, int trials) {
    return trials == 0 ? null : Statistics.rate(passes, trials);
  }
}
