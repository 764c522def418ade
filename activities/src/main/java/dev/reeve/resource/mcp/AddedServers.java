package dev.reeve.resource.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import dev.reeve.base.config.McpCatalog;
import dev.reeve.base.config.McpServer;
import dev.reeve.base.db.Ids;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.secret.KeyDirectory;
import dev.reeve.record.secret.SecretDocuments;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Writes the catalog's files. Whatever may be a secret goes to the secret store instead. */
record AddedServers(McpCatalog catalog, SecretDocuments secrets) {
  static String secretsOf(String server) {
    return "mcp." + server + ".";
  }

  /** The file comes last and whole, so no process sees a server without its values. */
  void add(String name, NewServer wanted) {
    McpServer.Values values = wanted.values();
    Map<String, Object> settings = wanted.settings();
    String stored = secretsOf(name) + Ids.next("values");
    boolean hasValues = !values.equals(McpServer.Values.NONE);
    if (hasValues) {
      settings.put("stored", stored);
    }
    var layout = new DumperOptions();
    layout.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    String text = new Yaml(layout).dump(settings);
    McpServer server = McpCatalog.check(name, text);
    if (catalog.names().contains(name)) {
      throw exists(name);
    }
    if (hasValues) {
      secrets.write(stored, values);
    }
    Path file = catalog.fileOf(name);
    try {
      new KeyDirectory(Objects.requireNonNull(file.getParent()))
          .create(String.valueOf(file.getFileName()), text.getBytes(UTF_8));
    } catch (IOException e) {
      secrets.remove(stored);
      throw new UncheckedIOException("Cannot write " + file, e);
    }
    if (!catalog.require(name).equals(server)) {
      secrets.remove(stored);
      throw exists(name);
    }
  }

  void requireAdded(String name) {
    if (catalog.isConfigured(name)) {
      throw Failure.conflict(
          "mcp_server_configured", name + " is in reeve.yaml. Remove it there, and restart Reeve.");
    }
    if (!catalog.names().contains(name)) {
      var _ = catalog.require(name);
    }
  }

  /** {@code stop} ends the server, once nothing can start it again. */
  void remove(String name, Runnable stop) {
    try {
      Files.deleteIfExists(catalog.fileOf(name));
      secrets.removeAllUnder(secretsOf(name));
      stop.run();
      if (Files.exists(catalog.directoryOf(name))) {
        MoreFiles.deleteRecursively(catalog.directoryOf(name));
      }
    } catch (IOException e) {
      throw Failure.conflict(
          "mcp_files_kept", "Delete what is left of %s: %s".formatted(name, e.getMessage()));
    }
  }

  private static Failure exists(String name) {
    return Failure.conflict(
        "mcp_server_exists", "There is an MCP server " + name + " already. Remove it first.");
  }
}
