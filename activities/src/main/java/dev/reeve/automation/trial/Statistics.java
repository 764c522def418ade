package dev.reeve.automation.trial;

/** The tests and intervals of a scorecard. */
public final class Statistics {
  private static final double Z_OF_95 = 1.959964;

  /** An estimate with its 95% interval. */
  public record Estimate(double value, double low, double high) {}

  private Statistics() {}

  /** The exact chance of at least so many wins, were each pair a fair coin's toss. */
  static double signTest(int wins, int losses) {
    int pairs = wins + losses;
    double term = Math.pow(0.5, pairs);
    double tail = 0;
    for (int fewer = 0; fewer <= losses; fewer++) {
      tail += term;
      term *= (double) (pairs - fewer) / (fewer + 1);
    }
    return Math.min(1, tail);
  }

  /** Wilson's score interval. */
  static Estimate rate(int passes, int trials) {
    double square = Z_OF_95 * Z_OF_95;
    double centre = (passes + square / 2) / (trials + square);
    double spread = (double) passes * (trials - passes) / trials + square / 4;
    double margin = Z_OF_95 * Math.sqrt(spread) / (trials + square);
    return new Estimate(
        (double) passes / trials, Math.max(0, centre - margin), Math.min(1, centre + margin));
  }

  /** Agresti and Min's interval for the difference of paired rates. */
  static Estimate gain(int wins, int losses, int pairs) {
    double size = pairs + 2;
    double lead = wins - losses;
    double margin = Z_OF_95 * Math.sqrt(wins + losses + 1 - lead * lead / size) / size;
    return new Estimate(
        lead / pairs, Math.max(-1, lead / size - margin), Math.min(1, lead / size + margin));
  }
}
