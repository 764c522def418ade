package dev.reeve.resource.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.config.McpServer;
import dev.reeve.base.json.Json;
import dev.reeve.resource.model.ToolSpec;
import io.modelcontextprotocol.modern.McpSchema;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes a server's tools fit every provider, any of which refuses a request over one bad tool. */
final class ToolSpecs {
  private static final int LONGEST_NAME = 64;
  private static final int DIGEST_LENGTH = 8;
  private static final List<String> COMBINATORS = List.of("allOf", "anyOf", "oneOf");

  private ToolSpecs() {}

  /** In order of name, so that a server that shuffles its list does not spoil the prompt cache. */
  static List<McpTool> of(McpServer server, List<McpSchema.Tool> listed) {
    var byName = new TreeMap<String, McpTool>();
    for (McpSchema.Tool tool : listed) {
      var spec =
          new ToolSpec(
              offeredName(server.name(), tool.name()),
              tool.description(),
              schema(Json.MAPPER.valueToTree(tool.inputSchema())));
      byName.putIfAbsent(spec.name(), new McpTool(server.name(), server.host(), tool.name(), spec));
    }
    return List.copyOf(byName.values());
  }

  /**
   * Depends on nothing but its arguments, so that a rule which names a tool keeps meaning that
   * tool. A name that had to change ends in a digest.
   */
  static String offeredName(String server, String tool) {
    String plain = "mcp__" + server + "__" + tool;
    String safe = plain.replaceAll("[^\\w-]", "_");
    if (safe.equals(plain) && plain.length() <= LONGEST_NAME) {
      return plain;
    }
    String digest = UUID.nameUUIDFromBytes((server + "\n" + tool).getBytes(UTF_8)).toString();
    int kept = Math.min(safe.length(), LONGEST_NAME - DIGEST_LENGTH - 1);
    return safe.substring(0, kept) + "_" + digest.substring(0, DIGEST_LENGTH);
  }

  /** Providers want a plain object at the top. The server still checks what that leaves out. */
  private static JsonNode schema(ObjectNode schema) {
    schema.put("type", "object");
    var properties =
        schema.path("properties") instanceof ObjectNode object
            ? object
            : schema.putObject("properties");
    for (String combinator : COMBINATORS) {
      for (JsonNode branch : schema.path(combinator)) {
        branch.path("properties").forEachEntry((name, type) -> offer(properties, name, type));
      }
    }
    return schema.remove(COMBINATORS).remove(List.of("not", "enum"));
  }

  private static void offer(ObjectNode properties, String name, JsonNode type) {
    JsonNode earlier = properties.putIfAbsent(name, type);
    if (earlier != null && !earlier.equals(type)) {
      if (earlier.size() == 1 && earlier.path("anyOf") instanceof ArrayNode choices) {
        choices.add(type);
      } else {
        properties.putObject(name).putArray("anyOf").add(earlier).add(type);
      }
    }
  }
}
