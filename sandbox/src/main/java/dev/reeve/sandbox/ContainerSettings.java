package dev.reeve.sandbox;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the operator declares of every container. A limit that is null is not set.
 *
 * @param engines the names of their programs, in the order in which they are tried
 * @param user null for the one who owns Reeve's files
 * @param workspacePath where commands start, and see the workspace besides at its own path
 */
public record ContainerSettings(
    List<String> engines,
    String image,
    @Nullable User user,
    @Nullable Path workspacePath,
    boolean workspaceWritable,
    @Nullable BigDecimal cpus,
    @Nullable Long memoryBytes) {}
