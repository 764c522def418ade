package dev.reeve.resource.model;

import dev.reeve.base.json.Json;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.ToolCall;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The order of an answer's reasoning, text and calls, for providers that check it. It is kept as
 * the answer's state, with only places held for the text and calls that the message has already.
 */
final class Layout {
  private static final String TEXT_LENGTH = "textLength";
  private static final String CALL = "call";
  private static final String VERBATIM = "verbatim";

  final ArrayNode parts = Json.MAPPER.createArrayNode();

  /** Gives the place, where a protocol may note more. */
  ObjectNode addText(int length) {
    return parts.addObject().put(TEXT_LENGTH, length);
  }

  ObjectNode addCall() {
    return parts.addObject().put(CALL, true);
  }

  void addReasoning(JsonNode verbatim) {
    parts.addObject().set(VERBATIM, verbatim);
  }

  boolean hasReasoning() {
    return parts.valueStream().anyMatch(part -> part.has(VERBATIM));
  }

  boolean endsInReasoning() {
    return parts.path(parts.size() - 1).has(VERBATIM);
  }

  /** Visits all of the answer but blank text. What has no place comes last, with a missing node. */
  static void replay(
      Message.Assistant answer,
      JsonNode parts,
      Consumer<JsonNode> reasoning,
      BiConsumer<JsonNode, String> text,
      BiConsumer<JsonNode, ToolCall> call) {
    String words = answer.text();
    var calls = answer.toolCalls().iterator();
    for (JsonNode part : parts) {
      int length = Math.min(part.path(TEXT_LENGTH).asInt(0), words.length());
      String passage = words.substring(0, length);
      words = words.substring(length);
      if (part.has(VERBATIM)) {
        reasoning.accept(part.path(VERBATIM));
      } else if (!passage.isBlank()) {
        text.accept(part, passage);
      } else if (part.has(CALL) && calls.hasNext()) {
        call.accept(part, calls.next());
      }
    }
    if (answer.text().isBlank() && answer.toolCalls().isEmpty()) {
      words = WireJson.BLANK;
    }
    if (!words.isBlank()) {
      text.accept(MissingNode.getInstance(), words);
    }
    calls.forEachRemaining(rest -> call.accept(MissingNode.getInstance(), rest));
  }
}
