package dev.reeve.e2e.outside;

import static dev.reeve.e2e.base.Names.unique;

import dev.reeve.e2e.base.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Anthropic's Messages. */
final class AnthropicDialect implements Dialect {
  @Override
  public Prompt read(Received request) {
    Json body = request.body();
    return new Prompt(
        request,
        Dialect.textOf(body, "system"),
        body.list("messages").stream().flatMap(AnthropicDialect::parts).toList(),
        body.list("tools").stream().map(tool -> tool.text("name")).toList());
  }

  private static Stream<Prompt.Part> parts(Json message) {
    Stream<Json> blocks = message.list("content").stream();
    if (message.text("role").equals("assistant")) {
      return Stream.of(
          new Prompt.Assistant(
              blocks.filter(block -> block.has("id")).map(call -> call.text("id")).toList()));
    }
    if (message.text("role").equals("system")) {
      return Stream.empty();
    }
    if (message.at("content").node().isString()) {
      return Stream.of(new Prompt.User(message.text("content")));
    }
    return blocks
        .filter(block -> block.has("tool_use_id") || block.has("text"))
        .map(block ->
            block.has("tool_use_id")
                ? new Prompt.Result(block.text("tool_use_id"), Dialect.textOf(block, "content"))
                : new Prompt.User(block.text("text")));
  }

  @Override
  public String begin(Reply.Answer answer) {
    Reply.Usage used = answer.usage();
    var usage =
        Map.of(
            "input_tokens",
            used.input(),
            "cache_read_input_tokens",
            used.cached(),
            "output_tokens",
            1);
    var message =
        Map.of(
            "id",
            unique("msg"),
            "type",
            "message",
            "role",
            "assistant",
            "model",
            "scripted",
            "content",
            List.of(),
            "usage",
            usage);
    return Dialect.typedEvent("message_start", Map.of("message", message))
        + (answer.text().isEmpty() ? "" : start(0, Map.of("type", "text", "text", "")));
  }

  @Override
  public String text(String piece) {
    return piece.isEmpty() ? "" : delta(0, Map.of("type", "text_delta", "text", piece));
  }

  @Override
  public String end(Reply.Answer answer) {
    var events = new StringBuilder(answer.text().isEmpty() ? "" : stop(0));
    int index = answer.text().isEmpty() ? 0 : 1;
    for (Call call : answer.toolCalls()) {
      events.append(
          start(
              index,
              Map.of(
                  "type",
                  "tool_use",
                  "id",
                  unique("toolu"),
                  "name",
                  call.tool(),
                  "input",
                  Map.of())));
      for (String piece : Dialect.halves(call.arguments())) {
        events.append(delta(index, Map.of("type", "input_json_delta", "partial_json", piece)));
      }
      events.append(stop(index++));
    }
    var ending = Map.of("stop_reason", answer.toolCalls().isEmpty() ? "end_turn" : "tool_use");
    var usage = Map.of("output_tokens", answer.usage().output());
    return events
        + Dialect.typedEvent("message_delta", Map.of("delta", ending, "usage", usage))
        + Dialect.typedEvent("message_stop", Map.of());
  }

  private static String start(int index, Map<String, ?> block) {
    return Dialect.typedEvent(
        "content_block_start", Map.of("index", index, "content_block", block));
  }

  private static String delta(int index, Map<String, ?> delta) {
    return Dialect.typedEvent("content_block_delta", Map.of("index", index, "delta", delta));
  }

  private static String stop(int index) {
    return Dialect.typedEvent("content_block_stop", Map.of("index", index));
  }
}
