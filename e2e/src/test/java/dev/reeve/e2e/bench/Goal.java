package dev.reeve.e2e.bench;

import java.util.List;

/** What a figure should be, at the usual size and at ten times that. */
record Goal(Kind kind, double limit) {
  static final Goal NONE = new Goal(Kind.NONE, 0);
  static final Goal FLAT = new Goal(Kind.RATIO, 1.5);

  /** What the limit is on. */
  enum Kind {
    NONE,
    FIGURE,
    RATIO
  }

  static Goal atMost(double limit) {
    return new Goal(Kind.FIGURE, limit);
  }

  String verdict(List<Double> figures, String unit) {
    return switch (kind) {
      case NONE -> "";
      case FIGURE ->
          verdict(
              "≤ " + Table.rounded(limit) + unit, figures.stream().allMatch(each -> each <= limit));
      case RATIO ->
          figures.size() < 2
              ? ""
              : verdict("ratio ≤ " + limit, figures.getLast() <= limit * figures.getFirst());
    };
  }

  private static String verdict(String goal, boolean met) {
    return goal + (met ? ": met" : ": **missed**");
  }
}
