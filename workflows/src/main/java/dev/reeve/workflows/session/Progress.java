package dev.reeve.workflows.session;

/** Where a session stands when an activity lets go of it. */
public enum Progress {
  /** Nothing to do until the next message. */
  IDLE,
  /** Waiting for a person, or for a time to come. */
  PARKED,
  /** There may be more to do at once. */
  MORE
}
