package dev.reeve.record.host;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One home of a deployment, with the processes that run on it.
 *
 * @param revision the head of its brain
 * @param workspaces how many folders and projects are on it
 * @param uncopied how many of those could not go on elsewhere
 */
public record Host(
    String name,
    Status status,
    int workers,
    int apis,
    Instant seenAt,
    @Nullable String revision,
    int workspaces,
    int uncopied) {
  /** Whether it has a live process. */
  public enum Status {
    UP,
    DOWN,
    REMOVED
  }
}
