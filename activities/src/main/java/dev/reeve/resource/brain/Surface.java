package dev.reeve.resource.brain;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.reeve.base.config.BrainSettings;
import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The directories of the running checkout that live agents write, and the sync commits. */
public record Surface(Path brain, List<String> entries) {
  private static final int DEEPEST_LINK = 8;

  /** Whether this path within the brain is one of the directories, or lies in one. */
  public boolean holds(String path) {
    return entries.stream().anyMatch(entry -> (path + "/").startsWith(entry + "/"));
  }

  /**
   * The entry's directory, which is created if git has removed it with its last file.
   *
   * @throws Failure {@code invalid_config} if something else is there
   */
  public Path directory(String entry) {
    Path reached = brain;
    for (Path name : Path.of(entry)) {
      reached = reached.resolve(name);
      if (Files.isSymbolicLink(reached)) {
        throw refused(entry, reached + " is a symbolic link, through which git commits nothing.");
      }
      if (!Files.isDirectory(reached)) {
        create(entry, reached);
      }
    }
    return reached;
  }

  /** The start-up check. */
  void prepare() {
    for (String entry : entries) {
      if (entry.matches(".*\\.[A-Za-z]\\w*") && !Files.exists(brain.resolve(entry))) {
        throw refused(entry, "it is named like a file. If it is a directory, create it first.");
      }
      var _ = directory(entry);
    }
    for (String name : BrainSettings.PROTECTED) {
      if (Files.exists(brain.resolve(name))) {
        refuseLinksFrom(brain.resolve(name));
      }
    }
  }

  private void refuseLinksFrom(Path guarded) {
    try (Stream<Path> paths = Files.walk(guarded, DEEPEST_LINK, FileVisitOption.FOLLOW_LINKS)) {
      Path root = brain.toRealPath();
      for (Path link : paths.filter(Files::isSymbolicLink).toList()) {
        // An agent could create a target that is missing.
        Path target =
            Files.exists(link)
                ? link.toRealPath()
                : link.toRealPath(NOFOLLOW_LINKS)
                    .resolveSibling(Files.readSymbolicLink(link))
                    .normalize();
        for (String entry : entries) {
          if (target.startsWith(root.resolve(entry)) || target.startsWith(brain.resolve(entry))) {
            throw refused(entry, link + " links into it, so an agent could edit that.");
          }
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw Failure.invalid("invalid_config", guarded + " cannot be checked for links: " + e);
    }
  }

  private static void create(String entry, Path directory) {
    try {
      Files.createDirectories(directory);
    } catch (FileAlreadyExistsException _) {
      throw refused(entry, directory + " is a file. The surface holds only directories.");
    } catch (IOException e) {
      throw refused(entry, "it cannot be created: " + e);
    }
  }

  private static Failure refused(String entry, String why) {
    return Failure.invalid(
        "invalid_config",
        "brain.push-surface in reeve.yaml cannot hold \"%s\": %s".formatted(entry, why));
  }
}
