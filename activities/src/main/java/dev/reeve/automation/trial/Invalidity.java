package dev.reeve.automation.trial;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every reason for which a pair is no evidence. */
public enum Invalidity {
  /** One side has no result. */
  UNEQUAL_REPLICATES,
  PROVIDER_UNAVAILABLE,
  DEAD_RUN,
  DIFFERENT_FIXTURE,
  DIFFERENT_ENVIRONMENT,
  DIFFERENT_BUDGET,
  DIFFERENT_RUNTIME,
  /** One side's replies name their model, provider or quantisation, and the other's do not. */
  ROUTE_UNREPORTED,
  DIFFERENT_MODEL,
  DIFFERENT_PROVIDER,
  DIFFERENT_QUANTISATION;

  /** The first that applies. */
  static Optional<Invalidity> of(@Nullable Trial one, @Nullable Trial other) {
    return one == null || other == null
        ? Optional.of(UNEQUAL_REPLICATES)
        : Stream.of(values()).filter(reason -> reason.applies(one, other)).findFirst();
  }

  private boolean applies(Trial one, Trial other) {
    Predicate<Function<Trial.Route, Object>> differ =
        part -> !routes(one, other, part).equals(routes(other, one, part));
    List<Trial.Outcome> outcomes = List.of(one.outcome(), other.outcome());
    Trial.Conditions first = one.conditions();
    Trial.Conditions second = other.conditions();
    return switch (this) {
      case UNEQUAL_REPLICATES -> false;
      case PROVIDER_UNAVAILABLE -> outcomes.contains(Trial.Outcome.PROVIDER_UNAVAILABLE);
      case DEAD_RUN -> outcomes.contains(Trial.Outcome.DEAD);
      case DIFFERENT_FIXTURE -> !first.fixture().equals(second.fixture());
      case DIFFERENT_ENVIRONMENT ->
          !first.environment().equals(second.environment())
              || !(first.images().isEmpty()
                  || second.images().isEmpty()
                  || first.images().equals(second.images()));
      case DIFFERENT_BUDGET ->
          !Maps.difference(first.budgets(), second.budgets()).entriesDiffering().isEmpty();
      case DIFFERENT_RUNTIME -> differ.test(Trial.Route::runtime);
      case ROUTE_UNREPORTED ->
          differ.test(
              it -> List.of(it.model() == null, it.provider() == null, it.quantisation() == null));
      case DIFFERENT_MODEL -> differ.test(it -> it.runtime() + "\n" + it.model());
      case DIFFERENT_PROVIDER -> differ.test(it -> it.model() + "\n" + it.provider());
      case DIFFERENT_QUANTISATION ->
          differ.test(it -> it.model() + "\n" + it.provider() + "\n" + it.quantisation());
    };
  }

  private static Set<Object> routes(Trial trial, Trial other, Function<Trial.Route, Object> part) {
    return trial.routesToCompareWith(other).stream().map(part).collect(Collectors.toSet());
  }
}
