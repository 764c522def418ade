package dev.reeve.resource.mcp;

import dev.reeve.base.json.Json;
import dev.reeve.resource.model.ToolSpec;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A tool of an MCP server.
 *
 * @param host where its calls go
 * @param name what the server calls it; a model knows it by the name in the spec
 * @param renamed the server's own names of those arguments that the spec has under another
 */
public record McpTool(
    String server, String host, String name, ToolSpec spec, Map<String, String> renamed) {
  /** A model's arguments as the server knows them. */
  JsonNode forServer(JsonNode arguments) {
    if (renamed.isEmpty()) {
      return arguments;
    }
    ObjectNode own = Json.MAPPER.createObjectNode();
    arguments.forEachEntry((key, value) -> own.set(renamed.getOrDefault(key, key), value));
    return own;
  }
}
