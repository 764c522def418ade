package dev.reeve.resource.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.stream.Collectors;

/**
 * A raw path holds one byte of a file's name in each char, since two names that are not UTF-8 could
 * decode alike. Snapshots use raw paths, relative to the workspace.
 */
public final class RawPaths {
  private RawPaths() {}

  public static String of(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  public static String text(String raw) {
    return new String(raw.getBytes(ISO_8859_1), UTF_8);
  }

  public static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Empty for what lies in the workspace itself. */
  public static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  public static String join(String directory, String name) {
    return directory.isEmpty() ? name : directory + "/" + name;
  }

  public static boolean isInGit(String path) {
    return ("/" + path + "/").contains("/.git/");
  }

  /** The first few, for a message. */
  public static String summary(Collection<String> paths) {
    String first = paths.stream().limit(20).map(RawPaths::text).collect(Collectors.joining(", "));
    return paths.size() > 20 ? first + " and " + (paths.size() - 20) + " more" : first;
  }

  static <V> SortedMap<String, V> below(NavigableMap<String, V> files, String directory) {
    return files.subMap(directory + '/', directory + (char) ('/' + 1));
  }
}
