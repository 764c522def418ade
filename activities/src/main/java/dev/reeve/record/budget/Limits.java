package dev.reeve.record.budget;

import static dev.reeve.record.budget.Budget.UNLIMITED;

import com.google.common.math.LongMath;
import dev.reeve.record.journal.Usage;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongBinaryOperator;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** An amount of each thing that a budget limits. Money is in millionths of a dollar. */
public record Limits(long calls, long tokens, long microUsd, long workMillis) {
  public static final Limits NONE = new Limits(UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED);
  static final Limits ZERO = new Limits(0, 0, 0, 0);

  private record Measure(ToLongFunction<Limits> of, LongFunction<String> words) {}

  private static final List<Measure> MEASURES =
      List.of(
          new Measure(Limits::calls, calls -> calls + " model calls"),
          new Measure(Limits::tokens, tokens -> tokens + " tokens"),
          new Measure(
              Limits::microUsd,
              micro -> "$" + BigDecimal.valueOf(micro, 6).stripTrailingZeros().toPlainString()),
          new Measure(
              Limits::workMillis,
              millis ->
                  Duration.ofMillis(millis).toString().substring(2).toLowerCase(Locale.ROOT)
                      + " of work"));

  public static Limits of(Usage usage) {
    return new Limits(usage.calls(), usage.tokens(), usage.microUsd(), usage.workMillis());
  }

  /** The limit that this much spending has reached, in words. */
  public Optional<String> reachedBy(Limits spent) {
    for (Measure measure : MEASURES) {
      long limit = measure.of().applyAsLong(this);
      if (measure.of().applyAsLong(spent) >= limit) {
        return Optional.of(measure.words().apply(limit));
      }
    }
    return Optional.empty();
  }

  String inWords() {
    return MEASURES.stream()
        .filter(measure -> measure.of().applyAsLong(this) < UNLIMITED)
        .map(measure -> measure.words().apply(measure.of().applyAsLong(this)))
        .collect(Collectors.joining(", "));
  }

  Limits times(int factor) {
    return with(this, (amount, _) -> LongMath.saturatedMultiply(amount, factor));
  }

  public Limits least(Limits other) {
    return with(other, Math::min);
  }

  Limits plus(Limits other) {
    return with(other, Long::sum);
  }

  Limits minus(Limits spent) {
    return with(spent, (amount, less) -> amount == UNLIMITED ? amount : amount - less);
  }

  private Limits with(Limits other, LongBinaryOperator combine) {
    return new Limits(
        combine.applyAsLong(calls, other.calls),
        combine.applyAsLong(tokens, other.tokens),
        combine.applyAsLong(microUsd, other.microUsd),
        combine.applyAsLong(workMillis, other.workMillis));
  }
}
