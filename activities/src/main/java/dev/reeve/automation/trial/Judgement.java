package dev.reeve.automation.trial;

/** A verdict and its reason, which repeats nothing of a check. */
record Judgement(Verdict verdict, boolean regressed, String reason) {
  static Judgement of(Verdict verdict, String reason) {
    return new Judgement(verdict, false, reason);
  }

  static Judgement regression(String reason) {
    return new Judgement(Verdict.REJECT, true, reason);
  }
}
