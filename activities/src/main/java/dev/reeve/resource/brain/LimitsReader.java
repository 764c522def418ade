package dev.reeve.resource.brain;

import dev.reeve.base.config.YamlValue;
import dev.reeve.base.config.YamlValue.Fields;
import dev.reeve.record.budget.Budget;
import dev.reeve.record.budget.Limits;
import java.math.BigDecimal;

/** Reads one part of a budget. */
public final class LimitsReader {
  private static final BigDecimal MAX_MICRO_USD = BigDecimal.TEN.pow(15);

  private LimitsReader() {}

  public static Limits read(YamlValue section) {
    Fields limits = section.fields("calls", "tokens", "usd", "time");
    return new Limits(
        limits.get("calls").map(value -> value.count(Long.MAX_VALUE)).orElse(Budget.UNLIMITED),
        limits.get("tokens").map(value -> value.count(Long.MAX_VALUE)).orElse(Budget.UNLIMITED),
        limits.get("usd").map(LimitsReader::microUsd).orElse(Budget.UNLIMITED),
        limits.get("time").map(value -> value.duration().toMillis()).orElse(Budget.UNLIMITED));
  }

  private static long microUsd(YamlValue value) {
    BigDecimal micro = value.decimal().movePointRight(6);
    if (micro.compareTo(BigDecimal.ONE) < 0 || micro.compareTo(MAX_MICRO_USD) > 0) {
      throw value.error("must be from 0.000001 to 1000000000. Leave it out for no limit.");
    }
    return micro.longValue();
  }
}
