package dev.reeve.resource.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.eclipse.jgit.ignore.FastIgnoreRule;
import org.eclipse.jgit.ignore.IgnoreNode;

/** What git would ignore, by the .gitignore files and .git/info/exclude in a snapshot. */
final class Ignores {
  private static final int LARGEST_FILE = 1 << 20;

  /** A rule becomes a regular expression, whose time grows with the power of its stars. */
  private static final int MOST_STARS = 3;

  private final Function<String, Entry> entries;
  private final Function<String, Path> contents;
  private final NavigableMap<String, Boolean> tracked = new TreeMap<>();
  private final Map<String, IgnoreNode> rules = new HashMap<>();
  private final Map<String, Boolean> directories = new HashMap<>();

  Ignores(Function<String, Entry> entries, Function<String, Path> contents, GitIndex index) {
    this.entries = entries;
    this.contents = contents;
    index.trackedThoughIgnored().forEach(path -> tracked.put(path, true));
  }

  boolean ignoresFile(String path) {
    return !tracked.containsKey(path) && matches(path, false);
  }

  boolean ignoresAllOf(String directory) {
    return RawPaths.below(tracked, directory).isEmpty() && matches(directory, true);
  }

  private boolean matches(String path, boolean isDirectory) {
    String parent = RawPaths.parent(path);
    if (!parent.isEmpty()) {
      Boolean known = directories.get(parent);
      boolean within = known != null ? known : matches(parent, true);
      directories.put(parent, within);
      if (within) {
        return true;
      }
    }
    for (String base = parent; ; base = RawPaths.parent(base)) {
      String relative = RawPaths.text(base.isEmpty() ? path : path.substring(base.length() + 1));
      for (String file : List.of(".gitignore", ".git/info/exclude")) {
        Boolean ignored =
            rules
                .computeIfAbsent(RawPaths.join(base, file), this::parse)
                .checkIgnored(relative, isDirectory);
        if (ignored != null) {
          return ignored;
        }
      }
      if (base.isEmpty() || entries.apply(base + "/.git").kind() != Entry.Kind.ABSENT) {
        return false;
      }
    }
  }

  private IgnoreNode parse(String path) {
    Entry file = entries.apply(path);
    if (file.kind() != Entry.Kind.FILE || file.size() > LARGEST_FILE) {
      return new IgnoreNode();
    }
    try {
      return new IgnoreNode(
          new String(Files.readAllBytes(contents.apply(file.content())), UTF_8)
              .replace("\uFEFF", "")
              .lines()
              .filter(line -> !line.isBlank() && !line.startsWith("#"))
              .filter(line -> CharMatcher.is('*').countIn(line.replace("**", "*")) <= MOST_STARS)
              .map(FastIgnoreRule::new)
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
