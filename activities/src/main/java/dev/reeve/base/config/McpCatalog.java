package dev.reeve.base.config;

import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The MCP servers of a home: those of reeve.yaml, and those that were added, each as a file. The
 * files are read at every use, so all processes follow a change without a restart.
 */
public final class McpCatalog {
  private static final String EXTENSION = ".yaml";

  private record Parsed(String text, McpServer server) {}

  private final Map<String, McpServer> configured;
  private final Path directory;
  private final Map<String, Parsed> parsed = new ConcurrentHashMap<>();

  McpCatalog(Map<String, McpServer> configured, Path directory) {
    this.configured = configured;
    this.directory = directory;
  }

  public Set<String> names() {
    Set<String> names = new LinkedHashSet<>(configured.keySet());
    if (Files.isDirectory(directory)) {
      try (Stream<Path> files = Files.list(directory)) {
        files
            .map(file -> String.valueOf(file.getFileName()))
            .filter(file -> file.endsWith(EXTENSION))
            .map(file -> file.substring(0, file.length() - EXTENSION.length()))
            .filter(McpSettings.NAME.asMatchPredicate())
            .sorted()
            .forEach(names::add);
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot list " + directory, e);
      }
    }
    return names;
  }

  /** Fails with {@code invalid_config} if its file was spoilt by hand. */
  public Optional<McpServer> find(String name) {
    McpServer server = configured.get(name);
    if (server != null || !McpSettings.NAME.matcher(name).matches()) {
      return Optional.ofNullable(server);
    }
    var file = new TextFile("mcp/" + name + EXTENSION, "invalid_config");
    return file.read(fileOf(name)).map(text -> parsedOnce(file, name, text));
  }

  public McpServer require(String name) {
    return find(name)
        .orElseThrow(() ->
            Failure.notFound(
                "unknown_mcp_server",
                "There is no MCP server '%s'. Add it with \"reeve mcp add\".".formatted(name)));
  }

  /** Whether reeve.yaml has it. */
  public boolean isConfigured(String name) {
    return configured.containsKey(name);
  }

  /** The server that a file with this text would be. */
  public static McpServer check(String name, String text) {
    if (!McpSettings.NAME.matcher(name).matches()) {
      throw Failure.invalid("invalid_request", "name: " + McpSettings.NAME_RULE);
    }
    try {
      return McpSettings.server(name, YamlValue.parse(new TextFile("", "invalid_request"), text));
    } catch (Failure failure) {
      throw Failure.invalid("invalid_request", failure.getMessage().replaceFirst("^:\\d+: ", ""));
    }
  }

  public Path fileOf(String name) {
    return directory.resolve(name + EXTENSION);
  }

  /** Where a local server keeps its own files. */
  public Path directoryOf(String name) {
    return directory.resolve(name);
  }

  /** As part of a {@link Config}, it stands for what reeve.yaml says. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof McpCatalog catalog && configured.equals(catalog.configured);
  }

  @Override
  public int hashCode() {
    return configured.hashCode();
  }

  private McpServer parsedOnce(TextFile file, String name, String text) {
    Parsed known = parsed.get(name);
    if (known == null || !known.text().equals(text)) {
      known = new Parsed(text, McpSettings.server(name, YamlValue.parse(file, text)));
      parsed.put(name, known);
    }
    return known.server();
  }
}
