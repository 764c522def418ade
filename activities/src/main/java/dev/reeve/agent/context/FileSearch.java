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
  private static final CharMatcher UNPRINTABLE =
      CharMatcher.javaIsoControl().or(CharMatcher.is('\uFFFD'));

  static FileSearch in(
      Path root, Predicate<String> entered, Predicate<String> wanted, int mostEntries) {
    List<String> paths = new ArrayList<>();
    Queue<String> directories = new ArrayDeque<>(List.of(""));
    int entries = 0;
    while (!directories.isEmpty() && entries < mostEntries) {
      String directory = directories.remove();
      for (String name : namesOrNone(root.resolve(directory), mostEntries - entries)) {
        entries++;
        if (name.startsWith(".") || UNPRINTABLE.matchesAnyOf(name)) {
          continue;
        }
        String path = directory + name;
        if (wanted.test(path)) {
          paths.add(path);
        } else if (entered.test(path)
            && Files.isDirectory(root.resolve(path), LinkOption.NOFOLLOW_LINKS)) {
          directories.add(path + "/");
        }
      }
    }
    return new FileSearch(List.copyOf(paths), entries);
  }

  /** In order. The dot makes it fail on a pipe, which it would otherwise wait on for ever. */
  static List<String> names(Path directory, int most) throws IOException {
    try (var entries = Files.newDirectoryStream(directory.resolve("."))) {
      return Streams.stream(entries)
          .limit(most)
          .map(entry -> String.valueOf(entry.getFileName()))
          .sorted()
          .toList();
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
  }

  /** None, if it is gone or closed to Reeve. */
  private static List<String> namesOrNone(Path directory, int most) {
    try {
      return names(directory, most);
    } catch (IOException _) {
      return List.of();
    }
  }
}
