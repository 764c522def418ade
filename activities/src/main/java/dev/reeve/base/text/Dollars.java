package dev.reeve.base.text;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Words for a cost. An unknown price never reads as free. */
public final class Dollars {
  private static final long MICRO_USD_PER_USD = 1_000_000;

  private Dollars() {}

  public static String of(long microUsd, long unpricedCalls) {
    if (unpricedCalls == 0) {
      return of(microUsd);
    }
    return microUsd == 0 ? "unknown" : "at least " + of(microUsd);
  }

  /** Rounds up, so that a small cost does not read as none. */
  private static String of(long microUsd) {
    int places = microUsd == 0 || microUsd >= MICRO_USD_PER_USD ? 2 : 4;
    return "$" + BigDecimal.valueOf(microUsd, 6).setScale(places, RoundingMode.UP).toPlainString();
  }
}
