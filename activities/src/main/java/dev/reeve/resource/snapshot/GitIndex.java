package dev.reeve.resource.snapshot;

import java.nio.file.Path;
import java.util.List;

/**
 * What git says of a workspace's index.
 *
 * @param staged a digest of its entries without their times, or empty if it cannot be read
 * @param trackedThoughIgnored raw paths
 */
public record GitIndex(String staged, List<String> trackedThoughIgnored) {
  public static final GitIndex NONE = new GitIndex("", List.of());

  /** Asks git, which must not run on the host. */
  @FunctionalInterface
  public interface Reader {
    GitIndex read(Path workspace) throws InterruptedException;
  }
}
