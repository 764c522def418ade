package dev.reeve.resource.model;

import dev.reeve.base.config.Config;
import dev.reeve.record.journal.Usage;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Costs a call: at the operator's price, else as the provider billed it, else at list price. */
record Pricing(Config.@Nullable Price own, Catalog.@Nullable Entry listed) {
  /** As a multiple of the price of input. */
  private static final int HOUR_IN_CACHE = 2;

  Usage usage(Tokens tokens, @Nullable BigDecimal billedUsd) {
    BigDecimal microUsd = microUsd(tokens, billedUsd);
    return new Usage(
        1,
        tokens.input(),
        tokens.output(),
        tokens.cacheRead(),
        tokens.cacheWrite(),
        microUsd == null ? 0 : microUsd.setScale(0, RoundingMode.CEILING).longValue(),
        microUsd == null ? 1 : 0);
  }

  private @Nullable BigDecimal microUsd(Tokens tokens, @Nullable BigDecimal billedUsd) {
    if (own != null) {
      return at(own, tokens);
    }
    if (billedUsd != null) {
      return billedUsd.movePointRight(6);
    }
    return listed == null ? null : at(listed.priceAt(tokens.prompt()), tokens);
  }

  private static BigDecimal at(Config.Price price, Tokens tokens) {
    long forAnHour = Math.min(tokens.writtenForAnHour(), tokens.cacheWrite());
    return price
        .input()
        .multiply(BigDecimal.valueOf(tokens.input() + HOUR_IN_CACHE * forAnHour))
        .add(price.output().multiply(BigDecimal.valueOf(tokens.output())))
        .add(price.cacheRead().multiply(BigDecimal.valueOf(tokens.cacheRead())))
        .add(price.cacheWrite().multiply(BigDecimal.valueOf(tokens.cacheWrite() - forAnHour)));
  }
}
