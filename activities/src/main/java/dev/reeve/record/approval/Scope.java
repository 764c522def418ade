package dev.reeve.record.approval;

/** How far an approval reaches beyond those who wait for it. */
public enum Scope {
  ONCE,
  /** The same action, for the waiters' own sessions. */
  SESSION,
  /** The same action, for every session of the waiters' projects. */
  PROJECT,
  /** The same action, for every session. */
  ALWAYS
}
