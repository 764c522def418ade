package dev.reeve.e2e.outside;

import static dev.reeve.e2e.base.Names.unique;

import dev.reeve.e2e.base.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** OpenAI's chat completions. */
final class ChatDialect implements Dialect {
  @Override
  public Prompt read(Received request) {
    Json body = request.body();
    var system = new StringBuilder();
    List<Prompt.Part> parts = new ArrayList<>();
    for (Json message : body.list("messages")) {
      String text = Dialect.textOf(message, "content");
      switch (message.text("role")) {
        case "user" -> parts.add(new Prompt.User(text));
        case "tool" -> parts.add(new Prompt.Result(message.text("tool_call_id"), text));
        case "assistant" ->
            parts.add(
                new Prompt.Assistant(
                    message.list("tool_calls").stream().map(call -> call.text("id")).toList()));
        default -> system.append(text);
      }
    }
    List<String> tools =
        body.list("tools").stream().map(tool -> tool.text("function/name")).toList();
    return new Prompt(request, system.toString(), parts, tools);
  }

  @Override
  public String begin(Reply.Answer answer) {
    return delta(Map.of("role", "assistant"));
  }

  @Override
  public String text(String piece) {
    return delta(Map.of("content", piece));
  }

  @Override
  public String end(Reply.Answer answer) {
    var events = new StringBuilder();
    for (int index = 0; index < answer.toolCalls().size(); index++) {
      Call call = answer.toolCalls().get(index);
      var function = Map.of("name", call.tool(), "arguments", "");
      events.append(
          call(
              Map.of(
                  "index", index, "id", unique("call"), "type", "function", "function", function)));
      for (String piece : Dialect.halves(call.arguments())) {
        events.append(call(Map.of("index", index, "function", Map.of("arguments", piece))));
      }
    }
    String reason = answer.toolCalls().isEmpty() ? "stop" : "tool_calls";
    Reply.Usage used = answer.usage();
    var usage =
        Map.of(
            "prompt_tokens",
            used.input() + used.cached(),
            "completion_tokens",
            used.output(),
            "prompt_tokens_details",
            Map.of("cached_tokens", used.cached()));
    return events
        + choice(Map.of("index", 0, "delta", Map.of(), "finish_reason", reason))
        + event(Map.of("choices", List.of(), "usage", usage))
        + "data: [DONE]\n\n";
  }

  private static String call(Map<String, ?> call) {
    return delta(Map.of("tool_calls", List.of(call)));
  }

  private static String delta(Map<String, ?> delta) {
    return choice(Map.of("index", 0, "delta", delta));
  }

  private static String choice(Map<String, ?> choice) {
    return event(Map.of("choices", List.of(choice)));
  }

  private static String event(Map<String, ?> data) {
    return "data: " + Json.write(data) + "\n\n";
  }
}
