package dev.reeve.resource.project;

import dev.reeve.base.failure.Failure;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Refuses workspaces through which an agent could reach what governs it.
 *
 * @param guarded directories that a workspace may neither hold nor lie in, by what users call them
 */
public record WorkspaceGuard(Map<String, Path> guarded, Path userHome) {
  public static WorkspaceGuard of(
      Path reeveHome, Path tools, @Nullable Path installation, Map<String, String> environment) {
    Map<String, Path> guarded = new LinkedHashMap<>();
    guarded.put("Reeve's home", reeveHome);
    guarded.put("Reeve's tools", tools);
    if (installation != null) {
      guarded.put("Reeve's own installation", installation);
    }
    return new WorkspaceGuard(
        guarded, Path.of(environment.getOrDefault("HOME", System.getProperty("user.home"))));
  }

  /** Returns the directory's real path. */
  Path admit(String path) {
    Path directory = real(path);
    objection(directory)
        .ifPresent(objection -> {
          throw refusal(directory + " " + objection);
        });
    return directory;
  }

  /** Why no agent may write at this real path, as in "holds Reeve's home (...)". */
  public Optional<String> objection(Path real) {
    for (var place : guarded.entrySet()) {
      Path canonical = canonical(place.getValue());
      if (canonical.startsWith(real) || real.startsWith(canonical)) {
        return Optional.of(
            "%s %s (%s)"
                .formatted(
                    canonical.startsWith(real) ? "holds" : "is inside",
                    place.getKey(),
                    place.getValue()));
      }
    }
    return canonical(userHome).startsWith(real)
        ? Optional.of("holds your whole home directory")
        : Optional.empty();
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
