package dev.reeve.e2e.outside;

import static dev.reeve.e2e.base.Names.unique;

import dev.reeve.e2e.base.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** OpenAI's Responses. */
final class ResponsesDialect implements Dialect {
  private static final String MESSAGE_ID = "msg_scripted";

  @Override
  public Prompt read(Received request) {
    Json body = request.body();
    List<Prompt.Part> parts = new ArrayList<>();
    var system = new StringBuilder(Dialect.textOf(body, "instructions"));
    List<Json> tools = new ArrayList<>(body.list("tools"));
    for (Json item : body.list("input")) {
      String type = item.has("type") ? item.text("type") : "message";
      String role = item.has("role") ? item.text("role") : "";
      if (type.equals("additional_tools")) {
        tools.addAll(item.list("tools"));
      } else if (type.endsWith("_output")) {
        parts.add(new Prompt.Result(item.text("call_id"), Dialect.textOf(item, "output")));
      } else if (role.equals("user")) {
        parts.add(new Prompt.User(Dialect.textOf(item, "content")));
      } else if (role.equals("developer") || role.equals("system")) {
        system.append(Dialect.textOf(item, "content"));
      } else {
        addToAnswer(parts, item);
      }
    }
    return new Prompt(
        request,
        system.toString(),
        parts,
        tools.stream().flatMap(ResponsesDialect::names).toList());
  }

  /** A tool in a namespace is {@code namespace__name}. */
  private static Stream<String> names(Json tool) {
    String name = tool.text(tool.has("name") ? "name" : "type");
    return tool.has("tools")
        ? tool.list("tools").stream().map(inner -> name + "__" + inner.text("name"))
        : Stream.of(name);
  }

  /** One answer is a run of items here: its text, and each of its calls. */
  private static void addToAnswer(List<Prompt.Part> parts, Json item) {
    List<String> ids = new ArrayList<>();
    if (!parts.isEmpty() && parts.getLast() instanceof Prompt.Assistant begun) {
      ids.addAll(begun.callIds());
      parts.removeLast();
    }
    if (item.has("call_id")) {
      ids.add(item.text("call_id"));
    }
    parts.add(new Prompt.Assistant(ids));
  }

  @Override
  public String begin(Reply.Answer answer) {
    var response =
        Map.of("id", unique("resp"), "status", "in_progress", "created_at", 1, "model", "scripted");
    return Dialect.typedEvent("response.created", Map.of("response", response))
        + (answer.text().isEmpty() ? "" : event("added", 0, message(List.of())));
  }

  @Override
  public String text(String piece) {
    var delta =
        Map.of("delta", piece, "item_id", MESSAGE_ID, "output_index", 0, "content_index", 0);
    return piece.isEmpty() ? "" : Dialect.typedEvent("response.output_text.delta", delta);
  }

  @Override
  public String end(Reply.Answer answer) {
    List<Map<String, ?>> items = new ArrayList<>();
    var events = new StringBuilder();
    if (!answer.text().isEmpty()) {
      items.add(message(List.of(Map.of("type", "output_text", "text", answer.text()))));
      events.append(event("done", 0, items.getLast()));
    }
    for (Call call : answer.toolCalls()) {
      Map<String, ?> item = item(call);
      events.append(event("added", items.size(), item)).append(event("done", items.size(), item));
      items.add(item);
    }
    Reply.Usage used = answer.usage();
    var usage =
        Map.of(
            "input_tokens",
            used.input() + used.cached(),
            "output_tokens",
            used.output(),
            "total_tokens",
            used.input() + used.cached() + used.output(),
            "input_tokens_details",
            Map.of("cached_tokens", used.cached()));
    var response =
        Map.of("id", unique("resp"), "status", "completed", "output", items, "usage", usage);
    return events + Dialect.typedEvent("response.completed", Map.of("response", response));
  }

  private static Map<String, ?> message(List<?> content) {
    return Map.of("type", "message", "id", MESSAGE_ID, "role", "assistant", "content", content);
  }

  private static Map<String, ?> item(Call call) {
    Map<String, Object> item = new HashMap<>();
    item.put("type", call.freeform() ? "custom_tool_call" : "function_call");
    item.put("id", unique("fc"));
    item.put("call_id", unique("call"));
    item.put("status", "completed");
    item.put("name", call.tool());
    item.put(call.freeform() ? "input" : "arguments", call.arguments());
    call.namespace().ifPresent(namespace -> item.put("namespace", namespace));
    return item;
  }

  private static String event(String stage, int index, Map<String, ?> item) {
    return Dialect.typedEvent(
        "response.output_item." + stage, Map.of("output_index", index, "item", item));
  }
}
