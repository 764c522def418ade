package dev.reeve.record.journal;

/** A file that a turn changed, by its path within the workspace. */
public record FileChange(String path, Kind kind) {
  /** What happened to it. */
  public enum Kind {
    ADDED,
    MODIFIED,
    DELETED
  }
}
