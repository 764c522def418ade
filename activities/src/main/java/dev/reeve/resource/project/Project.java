package dev.reeve.resource.project;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A registered workspace directory, by its real path.
 *
 * @param revision its active commit of the brain: the head, unless it is pinned
 */
public record Project(
    String name, String path, Instant createdAt, @Nullable String revision, boolean pinned) {}
