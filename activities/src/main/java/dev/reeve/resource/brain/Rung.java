package dev.reeve.resource.brain;

/** What becomes of a role's writes to the brain. */
public enum Rung {
  /** The push surface of the running checkout is writable, and is synced. */
  LIVE,
  /** A clone is writable, and is thrown away after the turn. */
  ISOLATED,
  /** A clone is writable, and its changes are proposed for review. */
  PROPOSE;

  /** A child changes the brain no more directly than its parent can. */
  public Rung under(Rung parent) {
    return parent == LIVE || parent == this ? this : ISOLATED;
  }
}
