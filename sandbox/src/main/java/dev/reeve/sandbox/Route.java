package dev.reeve.sandbox;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Where a path leads on the host, and the symbolic links on the way, which a jail needs too if the
 * path is to work there.
 *
 * @param links each link's real location, and its text
 */
record Route(Path real, Map<Path, Path> links) {
  private static final int MAX_LINKS = 40;

  static Route to(Path path) throws IOException {
    Path real = path.toRealPath();
    Map<Path, Path> links = new LinkedHashMap<>();
    if (!real.equals(path)) {
      follow(Path.of("/"), path.toAbsolutePath(), links, 0);
    }
    return new Route(real, links);
  }

  /** Whether the path exists and has no symbolic link in it. */
  static boolean isDirect(Path path) {
    try {
      return path.toRealPath().equals(path);
    } catch (IOException _) {
      return false;
    }
  }

  /** The root is its own parent. */
  static Path parent(Path path) {
    return Objects.requireNonNullElse(path.getParent(), path);
  }

  /** The real path, or the path itself where nothing exists yet. */
  static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException _) {
      return path.toAbsolutePath().normalize();
    }
  }

  private static Path follow(Path from, Path path, Map<Path, Path> links, int depth)
      throws IOException {
    if (depth > MAX_LINKS) {
      throw new FileSystemLoopException(path.toString());
    }
    Path reached = path.isAbsolute() ? Path.of("/") : from;
    for (Path name : path) {
      Path next = reached.resolve(name).normalize();
      if (Files.isSymbolicLink(next)) {
        Path text = Files.readSymbolicLink(next);
        links.put(next, text);
        next = follow(reached, text, links, depth + 1);
      }
      reached = next;
    }
    return reached;
  }
}
