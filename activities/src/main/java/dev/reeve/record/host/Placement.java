package dev.reeve.record.host;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The host that has a folder, and the state of its copy in the blob store.
 *
 * @param version advances whenever its host writes to it, so that no move overtakes a write
 * @param parcel what the copy holds. Null for a folder that was empty
 */
public record Placement(
    String folder,
    String host,
    long version,
    Copy copy,
    @Nullable String parcel,
    @Nullable Instant copiedAt) {
  /** How the copy compares with the folder. */
  public enum Copy {
    CURRENT,
    /** A turn has been writing since. */
    BEHIND,
    /** Ended work could not be copied. */
    NONE,
    /** It belongs to its host, as a project's directory does. */
    NEVER
  }

  public boolean isMovable() {
    return copy == Copy.CURRENT || copy == Copy.BEHIND;
  }
}
