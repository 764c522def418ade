package dev.reeve.resource.mcp;

import dev.reeve.record.action.ActionResult;
import java.util.StringJoiner;
import tools.jackson.databind.JsonNode;

/** A tool's result as the text that a model is given. */
final class ToolResults {
  private ToolResults() {}

  static ActionResult of(JsonNode result) {
    var parts = new StringJoiner("\n");
    boolean hasText = false;
    for (JsonNode content : result.path("content")) {
      parts.add(describe(content));
      hasText |= !content.path("text").asString("").isBlank();
    }
    // A server that gives both is asked by the specification to say the same in each.
    if (!hasText && result.hasNonNull("structuredContent")) {
      parts.add(result.path("structuredContent").toString());
    }
    String text = parts.length() == 0 ? "(no output)" : parts.toString();
    return result.path("isError").asBoolean(false)
        ? ActionResult.error(text.startsWith("Error") ? text : "Error: " + text)
        : ActionResult.ok(text);
  }

  private static String describe(JsonNode content) {
    String type = content.path("type").asString("");
    return switch (type) {
      case "text" -> content.path("text").asString("");
      case "image", "audio" -> omitted(type, content, "data");
      case "resource_link" ->
          "[resource %s: %s]".formatted(uri(content), content.path("name").asString(""));
      case "resource" -> {
        JsonNode resource = content.path("resource");
        yield resource.has("text")
            ? "[resource %s]\n%s".formatted(uri(resource), resource.path("text").asString(""))
            : omitted("resource " + uri(resource), resource, "blob");
      }
      default -> content.toString();
    };
  }

  private static String uri(JsonNode resource) {
    return resource.path("uri").asString("");
  }

  private static String omitted(String what, JsonNode content, String base64Field) {
    long bytes = content.path(base64Field).asString("").length() * 3L / 4;
    return "[%s, %s, about %d bytes, not shown]"
        .formatted(what, content.path("mimeType").asString("binary"), bytes);
  }
}
