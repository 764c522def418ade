package dev.reeve.automation.trial;

/** Which revision a trial runs. */
enum Side {
  INCUMBENT,
  CANDIDATE
}
