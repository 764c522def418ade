package dev.reeve.base.config;

import java.nio.file.Path;

/** MCP servers for tests. */
public final class Catalogs {
  private Catalogs() {}

  /** Each entry is a line of the {@code mcp} section. */
  public static McpCatalog of(String... entries) {
    var section =
        YamlValue.parse(new TextFile("test", "invalid_config"), String.join("\n", entries));
    return new McpCatalog(McpSettings.section(section), Path.of("/nonexistent"));
  }
}
