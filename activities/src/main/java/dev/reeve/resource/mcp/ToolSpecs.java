package dev.reeve.resource.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.config.McpServer;
import dev.reeve.base.json.Json;
import dev.reeve.resource.model.ToolSpec;
import io.modelcontextprotocol.modern.McpSchema;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes a server's tools fit every provider, any of which refuses a request over one bad tool. */
final class ToolSpecs {
  private static final int LONGEST_NAME = 64;
  private static final int DIGEST_LENGTH = 8;

  private ToolSpecs() {}

  /** In order of name, so that a server that shuffles its list does not spoil the prompt cache. */
  static List<McpTool> of(McpServer server, Collection<McpSchema.Tool> listed) {
    var byName = new TreeMap<String, McpTool>();
    for (McpSchema.Tool tool : listed) {
      ObjectNode schema = InputSchemas.fit(Json.MAPPER.valueToTree(tool.inputSchema()));
      Map<String, String> renamed = renameArguments(schema);
      var spec = new ToolSpec(offeredName(server.name(), tool.name()), tool.description(), schema);
      byName.putIfAbsent(
          spec.name(), new McpTool(server.name(), server.host(), tool.name(), spec, renamed));
    }
    return List.copyOf(byName.values());
  }

  /**
   * Depends on nothing but its arguments, so that a rule which names a tool keeps meaning that
   * tool. A name that had to change ends in a digest.
   */
  static String offeredName(String server, String tool) {
    return fitted("mcp__" + server + "__" + tool, "[^\\w-]", server + "\n" + tool);
  }

  /**
   * Anthropic refuses such names as {@code $top} and {@code filter[id]}. Gives the old by the new.
   */
  private static Map<String, String> renameArguments(ObjectNode schema) {
    Map<String, String> renamed = new HashMap<>();
    ObjectNode properties = schema.withObjectProperty("properties");
    for (String own : List.copyOf(properties.propertyNames())) {
      String offered = fitted(own, "[^\\w.-]", own);
      if (!offered.equals(own)) {
        renamed.put(offered, own);
        properties.set(offered, properties.remove(own));
        if (schema.path("required") instanceof ArrayNode required
            && required.valueStream().anyMatch(name -> own.equals(name.stringValue("")))) {
          required.removeIf(name -> own.equals(name.stringValue(""))).add(offered);
        }
      }
    }
    return Map.copyOf(renamed);
  }

  private static String fitted(String plain, String forbidden, String identity) {
    String safe = plain.replaceAll(forbidden, "_");
    if (safe.equals(plain) && !plain.isEmpty() && plain.length() <= LONGEST_NAME) {
      return plain;
    }
    String digest = UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString();
    int kept = Math.min(safe.length(), LONGEST_NAME - DIGEST_LENGTH - 1);
    return safe.substring(0, kept) + "_" + digest.substring(0, DIGEST_LENGTH);
  }
}
