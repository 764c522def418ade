package dev.reeve.resource.mcp;

import dev.reeve.base.json.Json;
import io.modelcontextprotocol.modern.McpSchema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads what servers send, so that one odd tool or part does not cost all that is beside it. */
final class Messages {
  static final int MOST_BYTES = 16 << 20;

  private static final Set<String> CONTENT =
      Set.of("text", "image", "audio", "resource", "resource_link");

  private Messages() {}

  /** Missing if it is no JSON. */
  static JsonNode parse(String json) {
    try {
      return Json.MAPPER.readTree(json);
    } catch (JacksonException _) {
      return MissingNode.getInstance();
    }
  }

  static Map<String, Object> notification(String method, Map<String, ?> params) {
    return Map.of("jsonrpc", "2.0", "method", method, "params", params);
  }

  /** A result as the SDK's schema wants it. */
  static Map<String, Object> forSchema(String method, JsonNode result, boolean modern) {
    Map<String, Object> fields = new LinkedHashMap<>();
    if (method.equals(McpSchema.METHOD_TOOLS_LIST)) {
      fields.putAll(Map.of("tools", tools(result), "ttlMs", 0, "cacheScope", "private"));
      fields.put("nextCursor", result.path("nextCursor").asString(""));
      return fields;
    }
    result.forEachEntry(fields::put);
    fields.put("content", content(result));
    fields.put("isError", result.path("isError").asBoolean(false));
    // Only a modern server can ask for a call to be continued.
    fields.put("resultType", modern ? result.path("resultType").asString(null) : null);
    return fields;
  }

  private static ArrayNode tools(JsonNode page) {
    ArrayNode tools = Json.MAPPER.createArrayNode();
    for (JsonNode tool : page.path("tools")) {
      if (tool.path("name").isString() && !tool.path("name").stringValue().isBlank()) {
        ObjectNode kept = tools.addObject().set("name", tool.path("name"));
        JsonNode description = tool.path("description");
        kept.put("description", description.isString() ? description.stringValue() : "");
        kept.set(
            "inputSchema",
            tool.path("inputSchema") instanceof ObjectNode schema ? schema : kept.objectNode());
      }
    }
    return tools;
  }

  private static ArrayNode content(JsonNode result) {
    ArrayNode parts = Json.MAPPER.createArrayNode();
    for (JsonNode part : result.path("content")) {
      if (part instanceof ObjectNode known && CONTENT.contains(part.path("type").asString(""))) {
        parts.add(known.remove(List.of("annotations", "_meta")));
      } else {
        parts.addObject().put("type", "text").put("text", part.toString());
      }
    }
    return parts;
  }
}
