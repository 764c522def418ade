package dev.reeve.govern.policy;

/** Whether a pattern fits a command, some of whose words are known only when it runs. */
enum Match {
  NO,
  MAYBE,
  YES;

  Match and(Match other) {
    return compareTo(other) < 0 ? this : other;
  }
}
