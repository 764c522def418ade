package dev.reeve.resource.project;

import java.nio.file.Path;

/**
 * The directories of one session. Each is at the same path in the jail as on the host, and all but
 * a project's workspace are created on first use.
 *
 * @param owner whose processes run here, such as {@code session/fix-1}
 */
public record Workplace(String owner, Path workspace, Path home, Path temp, Path artifacts) {}
