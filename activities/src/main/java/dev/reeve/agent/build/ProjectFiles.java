package dev.reeve.agent.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A workspace's build files, nearest the root first. An agent may have written any of them. A lock
 * file is reduced to the origins that it names, one a line.
 */
record ProjectFiles(List<File> all) {
  record File(String path, String text) {
    String name() {
      return path.substring(directory().length());
    }

    /** Empty at the root, and otherwise with its final slash. */
    String directory() {
      return path.substring(0, path.lastIndexOf('/') + 1);
    }

    /** The first group of each match. */
    List<String> find(Pattern pattern) {
      return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }
  }

  /** From paths and texts in turn, each ended by a NUL. */
  static ProjectFiles parse(byte[] listing) {
    List<String> fields = Splitter.on('\0').splitToList(new String(listing, UTF_8));
    List<File> files = new ArrayList<>();
    for (int at = 0; at + 2 < fields.size(); at += 2) {
      String text = fields.get(at + 1).replace("\uFEFF", "").replace("\r\n", "\n");
      files.add(new File(fields.get(at), text));
    }
    return new ProjectFiles(files);
  }

  /** Matches a file's name. {@code *} is a wildcard. */
  static Pattern names(List<String> patterns) {
    return Pattern.compile(String.join("|", patterns).replace(".", "\\.").replace("*", ".*"));
  }

  List<File> named(List<String> patterns) {
    Pattern names = names(patterns);
    return all.stream().filter(file -> names.matcher(file.name()).matches()).toList();
  }

  List<File> named(String... patterns) {
    return named(List.of(patterns));
  }

  Optional<File> at(String path) {
    return all.stream().filter(file -> file.path().equals(path)).findFirst();
  }

  /** The file at this path from the manifest's directory, or else from the nearest one above. */
  Optional<File> nearest(File manifest, String path) {
    String directory = manifest.directory();
    while (!directory.isEmpty() && at(directory + path).isEmpty()) {
      directory = directory.substring(0, directory.lastIndexOf('/', directory.length() - 2) + 1);
    }
    return at(directory + path);
  }
}
