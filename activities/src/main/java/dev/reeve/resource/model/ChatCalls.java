package dev.reeve.resource.model;

import static dev.reeve.resource.model.WireJson.text;

import dev.reeve.base.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Joins the fragments of streamed tool calls. Servers interleave them, number them from anywhere,
 * give them all one index or none, and omit or repeat their ids and names.
 */
final class ChatCalls {
  private static final class Call {
    final StringBuilder arguments = new StringBuilder();
    final ObjectNode ownFields = Json.MAPPER.createObjectNode();
    String id = "";
    String name = "";
  }

  private final List<Call> calls = new ArrayList<>();
  private final Map<Integer, Call> byIndex = new HashMap<>();
  private final Map<String, Call> byId = new HashMap<>();

  void addFragment(JsonNode fragment) {
    Call call = continued(fragment);
    extend(call == null ? begin() : call, fragment);
  }

  void addWhole(JsonNode call) {
    extend(begin(), call);
  }

  void addTo(Draft draft) {
    calls.forEach(call -> draft.addCall(call.id, call.name, call.arguments.toString()));
  }

  /** What must go back on each call, such as Gemini's thought signature. Empty if nothing must. */
  JsonNode ownFields() {
    var fields = Json.MAPPER.createArrayNode();
    if (calls.stream().anyMatch(call -> !call.ownFields.isEmpty())) {
      calls.forEach(call -> fields.add(call.ownFields));
    }
    return fields;
  }

  private @Nullable Call continued(JsonNode fragment) {
    if (calls.isEmpty()) {
      return null;
    }
    String id = text(fragment, "id");
    String name = text(fragment.path("function"), "name");
    JsonNode index = fragment.path("index");
    Call named = byId.get(id);
    Call placed = index.isInt() ? byIndex.get(index.intValue()) : calls.getLast();
    if (placed == null) {
      boolean opens = !name.isEmpty() || (named == null && !id.isEmpty());
      return opens ? null : named == null ? calls.getLast() : named;
    }
    if (!id.isEmpty() && !placed.id.isEmpty() && !id.equals(placed.id)) {
      return named != null || !name.isEmpty() ? named : placed;
    }
    return opensAnother(placed, name, arguments(fragment)) ? null : placed;
  }

  /** Tells a second call from a repeated name, where neither index nor id does. */
  private static boolean opensAnother(Call call, String name, String arguments) {
    if (name.isEmpty() || call.name.isEmpty()) {
      return false;
    }
    return !name.equals(call.name)
        || (arguments.startsWith("{") && WireJson.isObject(call.arguments.toString()));
  }

  private Call begin() {
    calls.add(new Call());
    return calls.getLast();
  }

  private void extend(Call call, JsonNode fragment) {
    if (fragment.path("index").isInt()) {
      byIndex.put(fragment.path("index").intValue(), call);
    }
    if (call.id.isEmpty() && !text(fragment, "id").isEmpty()) {
      call.id = text(fragment, "id");
      byId.put(call.id, call);
    }
    if (call.name.isEmpty()) {
      call.name = text(fragment.path("function"), "name");
    }
    call.arguments.append(arguments(fragment));
    if (fragment.hasNonNull("extra_content")) {
      call.ownFields.set("extra_content", fragment.path("extra_content"));
    }
  }

  private static String arguments(JsonNode fragment) {
    JsonNode function = fragment.path("function");
    JsonNode arguments = function.path("arguments");
    return arguments.isContainer() ? arguments.toString() : text(function, "arguments");
  }
}
