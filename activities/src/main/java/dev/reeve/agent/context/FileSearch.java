package dev.reeve.agent.context;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Predicate;

/**
 * A bounded look for files, which enters no link and no hidden directory.
 *
 * @param paths relative, the shallowest first and then by name
 * @param entries how many were looked at
 */
record FileSearch(List<String> paths, int entries) {
  static FileSearch in(
      Path root, Predicate<String> entered, Predicate<String> wanted, int mostEntries) {
    List<String> paths = new ArrayList<>();
    Queue<Path> directories = new ArrayDeque<>(List.of(root));
    int entries = 0;
    while (!directories.isEmpty() && entries < mostEntries) {
      for (Path entry : list(directories.remove(), mostEntries - entries)) {
        entries++;
        String path = root.relativize(entry).toString();
        if (String.valueOf(entry.getFileName()).startsWith(".")
            || CharMatcher.javaIsoControl().matchesAnyOf(path)) {
          continue;
        }
        if (wanted.test(path)) {
          paths.add(path);
        } else if (entered.test(path) && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
          directories.add(entry);
        }
      }
    }
    return new FileSearch(List.copyOf(paths), entries);
  }

  /** Nothing, if it is gone or closed to Reeve. */
  private static List<Path> list(Path directory, int most) {
    try (var entries = Files.newDirectoryStream(directory)) {
      return Streams.stream(entries).limit(most).sorted().toList();
    } catch (IOException | DirectoryIteratorException _) {
      return List.of();
    }
  }
}
