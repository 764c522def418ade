package dev.reeve.stack;

/** The servers that Reeve can run for itself. */
public enum Server {
  POSTGRES,
  REDIS,
  TEMPORAL
}
