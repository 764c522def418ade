package dev.reeve.resource.project;

import dev.reeve.base.failure.Failure;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;

/**
 * Refuses workspaces through which an agent could reach what governs it.
 *
 * @param guarded directories that a workspace may neither hold nor lie in, by what users call them
 */
public record WorkspaceGuard(Map<String, Path> guarded, Path userHome) {
  /** Returns the directory's real path. */
  Path admit(String path) {
    Path directory = real(path);
    guarded.forEach((what, place) -> {
      Path canonical = canonical(place);
      if (canonical.startsWith(directory) || directory.startsWith(canonical)) {
        throw refusal(
            directory
                + (canonical.startsWith(directory) ? " holds " : " is inside ")
                + what
                + " ("
                + place
                + ")");
      }
    });
    if (canonical(userHome).startsWith(directory)) {
      throw refusal(directory + " holds your whole home directory");
    }
    return directory;
  }

  private static Path real(String path) {
    try {
      Path given = Path.of(path);
      if (given.isAbsolute() && Files.isDirectory(given)) {
        return given.toRealPath();
      }
    } catch (IOException | InvalidPathException e) {
      throw Failure.invalid(
          "invalid_workspace", "The workspace cannot be opened: " + e.getMessage());
    }
    throw Failure.invalid("invalid_workspace", path + " is not the absolute path of a directory.");
  }

  /** Unlike a real path, a canonical one need not exist. */
  private static Path canonical(Path path) {
    try {
      return new File(path.toString()).getCanonicalFile().toPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Failure refusal(String cause) {
    return Failure.invalid(
        "invalid_workspace",
        cause + ", which an agent must not change. Choose the project's own directory.");
  }
}
