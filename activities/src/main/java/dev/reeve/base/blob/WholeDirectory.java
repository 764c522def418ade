package dev.reeve.base.blob;

import com.google.common.io.MoreFiles;
import dev.reeve.base.db.Ids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A directory whose name fixes its content, and that nobody ever sees half written. */
public final class WholeDirectory {
  /** Writes the content into an empty directory. */
  public interface Content<E extends Exception> {
    void writeTo(Path draft) throws IOException, E;
  }

  private WholeDirectory() {}

  /** Creates the directory unless it is there, or a rival is quicker. Returns it. */
  public static <E extends Exception> Path ensure(Path directory, Content<E> content)
      throws IOException, E {
    if (Files.isDirectory(directory)) {
      return directory;
    }
    Path draft = Files.createDirectories(directory.resolveSibling(Ids.next(".draft")));
    try {
      content.writeTo(draft);
      Files.move(draft, directory, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      if (!Files.isDirectory(directory)) {
        throw e;
      }
    } finally {
      if (Files.exists(draft)) {
        MoreFiles.deleteRecursively(draft);
      }
    }
    return directory;
  }
}
