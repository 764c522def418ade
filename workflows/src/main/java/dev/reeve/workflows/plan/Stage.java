package dev.reeve.workflows.plan;

/** What a plan goes through, in order: eleven hops, a person's word, and the start of its run. */
public enum Stage {
  CLARIFY,
  SCOPE,
  DECOMPOSE,
  ORDER,
  CAPABILITIES,
  ROLES,
  OUTPUTS,
  CHECKS,
  RISK,
  BUDGET,
  REVIEW,
  APPROVAL,
  RUN
}
