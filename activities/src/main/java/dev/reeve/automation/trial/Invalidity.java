package dev.reeve.automation.trial;

import java.util.List;
import java.util.Optional;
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
    Predicate<Function<Trial, Object>> differ = fact -> !fact.apply(one).equals(fact.apply(other));
    List<Trial.Outcome> outcomes = List.of(one.outcome(), other.outcome());
    return switch (this) {
      case UNEQUAL_REPLICATES -> false;
      case PROVIDER_UNAVAILABLE -> outcomes.contains(Trial.Outcome.PROVIDER_UNAVAILABLE);
      case DEAD_RUN -> outcomes.contains(Trial.Outcome.DEAD);
      case DIFFERENT_FIXTURE -> differ.test(trial -> trial.conditions().fixture());
      case DIFFERENT_ENVIRONMENT -> differ.test(trial -> trial.conditions().environment());
      case DIFFERENT_BUDGET -> differ.test(trial -> trial.conditions().budget());
      case DIFFERENT_RUNTIME -> differ.test(routes(Trial.Route::runtime));
      case ROUTE_UNREPORTED ->
          differ.test(
              routes(it ->
                  List.of(it.model() == null, it.provider() == null, it.quantisation() == null)));
      case DIFFERENT_MODEL -> differ.test(routes(it -> it.runtime() + "\n" + it.model()));
      case DIFFERENT_PROVIDER -> differ.test(routes(it -> it.model() + "\n" + it.provider()));
      case DIFFERENT_QUANTISATION -> differ.test(routes(route -> route));
    };
  }

  private static Function<Trial, Object> routes(Function<Trial.Route, Object> part) {
    return trial -> trial.routes().stream().map(part).collect(Collectors.toSet());
  }
}
