package dev.reeve.agent.build;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.MoreFiles;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.blob.WholeDirectory;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Keeps generated settings where no agent can write, in one directory for each content. */
final class SettingsFiles {
  /** No variable points every version of Maven at its settings. */
  private static final List<String> LINKED_FROM_HOME = List.of(".m2", ".mavenrc");

  private final Path root;

  SettingsFiles(Path root) {
    this.root = root;
  }

  Path write(JailSettings settings) throws IOException {
    return WholeDirectory.ensure(
        root.resolve(Digests.of(settings.files.toString())),
        draft -> {
          for (var file : settings.files.entrySet()) {
            Path path = draft.resolve(file.getKey());
            MoreFiles.createParentDirectories(path);
            Files.writeString(path, file.getValue());
          }
          Files.createSymbolicLink(draft.resolve(".m2/repository"), Maven.REPOSITORY);
        });
  }

  /** Links rather than mounts: making one follows nothing that an agent has left in its place. */
  static void linkFrom(Path home) throws IOException {
    Files.createDirectories(home);
    for (String name : LINKED_FROM_HOME) {
      try {
        if (!Files.exists(home.resolve(name), NOFOLLOW_LINKS)) {
          Files.createSymbolicLink(home.resolve(name), JailSettings.DIRECTORY.resolve(name));
        }
      } catch (FileAlreadyExistsException _) {
        // Another of the session's commands was quicker.
      }
    }
  }
}
