package dev.reeve.resource.mcp;

import dev.reeve.base.json.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads what servers send, so that one odd tool or part does not cost all that is beside it. */
final class Messages {
  static final int MOST_BYTES = 16 << 20;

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

  /** As the SDK's schema wants it. Reeve decides by itself how long a list is kept. */
  static JsonNode toolPage(JsonNode result) {
    return Json.MAPPER
        .createObjectNode()
        .put("ttlMs", 0)
        .put("cacheScope", "private")
        .put("nextCursor", result.path("nextCursor").stringValue(null))
        .set("tools", tools(result));
  }

  /** Changes it to what the SDK's schema wants. */
  static JsonNode callResult(JsonNode result) {
    return result
        .asObject()
        .put("isError", result.path("isError").asBoolean(false))
        .set("content", content(result));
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
      if (part instanceof ObjectNode known && isWhole(known)) {
        parts.add(known.remove(List.of("annotations", "_meta")));
      } else {
        parts.addObject().put("type", "text").put("text", part.toString());
      }
    }
    return parts;
  }

  private static boolean isWhole(JsonNode part) {
    return switch (part.path("type").asString("")) {
      case "text" -> hasTexts(part, "text");
      case "image", "audio" -> hasTexts(part, "data", "mimeType");
      case "resource_link" -> hasTexts(part, "uri", "name");
      case "resource" ->
          hasTexts(part.path("resource"), "uri", "text")
              || hasTexts(part.path("resource"), "uri", "blob");
      default -> false;
    };
  }

  private static boolean hasTexts(JsonNode part, String... fields) {
    return Stream.of(fields).allMatch(field -> part.path(field).isString());
  }
}
