package dev.reeve.record.access;

/** What a token may do. Each level includes those before it. */
public enum Level {
  VIEWER,
  APPROVER,
  OPERATOR;

  public boolean includes(Level other) {
    return compareTo(other) >= 0;
  }
}
