package dev.reeve.e2e.outside;

import static dev.reeve.e2e.base.Names.unique;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import dev.reeve.e2e.base.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** OpenAI's Responses. */
final class ResponsesDialect implements Dialect {
  @Override
  public Prompt read(HttpExchange exchange) throws IOException {
    Json body = Loopback.body(exchange);
    List<Prompt.Part> parts = new ArrayList<>();
    for (Json item : body.list("input")) {
      if (item.has("output")) {
        parts.add(new Prompt.Result(item.text("call_id"), item.text("output")));
      } else if (item.has("role") && item.text("role").equals("user")) {
        parts.add(new Prompt.User(Dialect.textOf(item, "content")));
      } else {
        addToAnswer(parts, item);
      }
    }
    List<String> tools = body.list("tools").stream().map(tool -> tool.text("name")).toList();
    return new Prompt(
        body, Dialect.bearer(exchange), Dialect.textOf(body, "instructions"), parts, tools);
  }

  /** One answer is a run of items here: its text, and each of its calls. */
  private static void addToAnswer(List<Prompt.Part> parts, Json item) {
    List<String> ids = new ArrayList<>();
    if (parts.getLast() instanceof Prompt.Assistant begun) {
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
    return Dialect.typedEvent(
        "response.created", Map.of("response", Map.of("status", "in_progress")));
  }

  @Override
  public String text(String piece) {
    return Dialect.typedEvent("response.output_text.delta", Map.of("delta", piece));
  }

  @Override
  public String end(Reply.Answer answer) {
    List<Map<String, ?>> items = new ArrayList<>();
    if (!answer.text().isEmpty()) {
      var content = List.of(Map.of("type", "output_text", "text", answer.text()));
      items.add(Map.of("type", "message", "id", unique("msg"), "content", content));
    }
    for (Call call : answer.toolCalls()) {
      items.add(
          Map.of(
              "type",
              "function_call",
              "id",
              unique("fc"),
              "call_id",
              unique("call"),
              "name",
              call.tool(),
              "arguments",
              call.arguments()));
    }
    Reply.Usage used = answer.usage();
    var usage =
        Map.of(
            "input_tokens",
            used.input() + used.cached(),
            "output_tokens",
            used.output(),
            "input_tokens_details",
            Map.of("cached_tokens", used.cached()));
    var response = Map.of("status", "completed", "output", items, "usage", usage);
    return items.stream()
            .map(item -> Dialect.typedEvent("response.output_item.done", Map.of("item", item)))
            .collect(joining())
        + Dialect.typedEvent("response.completed", Map.of("response", response));
  }
}
