package dev.reeve.automation.trial;

/** What the trials say of the candidate. */
public enum Verdict {
  /** It is better. For a canary: it is healthy. */
  PROMOTE,
  REJECT,
  /** The evidence is too little to promote it. */
  INSUFFICIENT,
  /** It had no incumbent to be compared with. */
  MEASURED
}
