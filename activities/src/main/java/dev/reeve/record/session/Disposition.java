package dev.reeve.record.session;

/** What becomes of a message, which its place in the session's order decides. */
public enum Disposition {
  NEW_TURN,
  ACTIVE_STEER,
  NEXT_TURN_BUFFER
}
