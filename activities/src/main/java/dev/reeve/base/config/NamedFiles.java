package dev.reeve.base.config;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A directory in which each file is known by its name, less an extension. A file that comes close,
 * such as {@code coder.MD} or {@code coder.md.txt}, is not read, but is never passed over in
 * silence.
 */
public final class NamedFiles {
  /** Finds an extension that was meant for Markdown. */
  public static final Pattern MARKDOWN = Pattern.compile("(?i)\\.(md|markdown)(\\.txt)?$");

  private static final Pattern YAML = Pattern.compile("(?i)\\.ya?ml(\\.txt)?$");

  private final Path directory;
  private final List<String> extensions;
  private final Pattern close;

  private NamedFiles(Path directory, List<String> extensions, Pattern close) {
    this.directory = directory;
    this.extensions = extensions;
    this.close = close;
  }

  public static NamedFiles ofMarkdown(Path directory) {
    return new NamedFiles(directory, List.of(".md"), MARKDOWN);
  }

  public static NamedFiles ofYaml(Path directory) {
    return new NamedFiles(directory, List.of(".yaml", ".yml"), YAML);
  }

  /** In order. A file with a wrong extension goes by its whole name, to be listed as a problem. */
  public List<String> names() {
    return files().map(file -> isRead(file) ? stem(file) : file).distinct().sorted().toList();
  }

  /** A sentence for whoever asked for a name that has no file. */
  public String advice(String name, List<String> known) {
    return files()
        .filter(file -> !isRead(file) && (file.equals(name) || stem(file).equalsIgnoreCase(name)))
        .findFirst()
        .map(file -> "Rename %s to %s%s.".formatted(file, stem(file), extensions.getFirst()))
        .orElseGet(() -> Suggestion.among(name, known));
  }

  /** Another file that was probably meant to be this one. */
  public Optional<String> lookalikeOf(String wanted) {
    return files()
        .filter(file -> !file.equals(wanted) && stem(file).equalsIgnoreCase(stem(wanted)))
        .findFirst();
  }

  private Stream<String> files() {
    return Stream.of(requireNonNullElse(directory.toFile().listFiles(), new File[0]))
        .filter(file -> close.matcher(file.getName()).find() && !file.isDirectory())
        .map(File::getName)
        .filter(file -> !file.startsWith("."))
        .sorted();
  }

  private boolean isRead(String file) {
    return extensions.stream().anyMatch(file::endsWith);
  }

  private String stem(String file) {
    return close.matcher(file).replaceFirst("");
  }
}
