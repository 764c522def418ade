package dev.reeve.agent.prefix;

import dev.reeve.base.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The texts and the tools of a request in any of the protocols. */
final class RequestParts {
  private final List<String> texts = new ArrayList<>();
  private final Map<String, Long> tools = new LinkedHashMap<>();

  RequestParts(JsonNode request) {
    for (String field : List.of("system", "instructions", "messages", "input")) {
      addTexts(request.path(field));
    }
    addTools(request.path("tools"), "");
  }

  /** The size of each tool's definition, by its name. A namespace is part of the name. */
  Map<String, Long> tools() {
    return tools;
  }

  /** Takes this out of the texts, and says how many bytes it was: none, if it was not there. */
  long take(String piece) {
    for (int i = 0; i < texts.size(); i++) {
      String text = texts.get(i);
      int start = text.indexOf(piece);
      if (start >= 0) {
        texts.set(i, text.substring(0, start) + text.substring(start + piece.length()));
        return bytesInString(piece);
      }
    }
    return 0;
  }

  /** The same for the user's message, which is too short to be told by its words alone. */
  long takeMessage(String message) {
    return texts.removeIf(text -> text.strip().equals(message)) ? bytesInString(message) : 0;
  }

  /** The bytes of the texts that nothing has taken. */
  long rest() {
    return texts.stream().mapToLong(RequestParts::bytesInString).sum();
  }

  static long bytesOf(Object value) {
    return Json.MAPPER.writeValueAsBytes(value).length;
  }

  private static long bytesInString(String text) {
    return bytesOf(text) - "\"\"".length();
  }

  private void addTexts(JsonNode node) {
    if (node.isString()) {
      texts.add(node.stringValue());
    } else if (node.isArray()) {
      node.forEach(this::addTexts);
    } else if (node.isObject()) {
      addTexts(node.path("text"));
      addTexts(node.path("content"));
      // Codex gives some models their tools as an item of the input.
      addTools(node.path("tools"), "");
    }
  }

  private void addTools(JsonNode definitions, String namespace) {
    for (JsonNode tool : definitions) {
      String name =
          tool.path("name")
              .asString(
                  tool.path("function").path("name").asString(tool.path("type").asString("")));
      if (tool.has("tools")) {
        addTools(tool.path("tools"), name + "__");
      } else {
        tools.merge(namespace + name, bytesOf(tool), Long::sum);
      }
    }
  }
}
