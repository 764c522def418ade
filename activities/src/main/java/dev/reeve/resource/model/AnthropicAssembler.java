package dev.reeve.resource.model;

import static dev.reeve.resource.model.WireJson.text;

import dev.reeve.base.json.Json;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Answers in the Messages protocol. */
final class AnthropicAssembler implements Assembler {
  /** A block as it began, and what its deltas have added: text, thinking or arguments. */
  private record Block(JsonNode start, StringBuilder content, StringBuilder signature) {}

  private final Draft draft;
  private final Map<Integer, Block> blocks = new TreeMap<>();
  private String stopReason = "";

  AnthropicAssembler(Draft draft) {
    this.draft = draft;
  }

  @Override
  public boolean event(JsonNode event) throws ProviderError {
    int index = event.path("index").asInt(0);
    draft.noteServer(event.path("message"));
    switch (text(event, "type")) {
      case "message_start" -> takeUsage(event.path("message").path("usage"));
      case "content_block_start" -> begin(index, event.path("content_block"));
      case "content_block_delta" -> extend(index, event.path("delta"));
      case "message_delta" -> {
        String reason = text(event.path("delta"), "stop_reason");
        stopReason = reason.isEmpty() ? stopReason : reason;
        takeUsage(event.path("usage"));
      }
      case "message_stop" -> draft.stop = stop();
      default -> {}
    }
    return draft.stop == Draft.Stop.NOT_YET;
  }

  @Override
  public void whole(JsonNode reply) throws ProviderError {
    reply.path("content").forEach(block -> begin(blocks.size(), block));
    takeUsage(reply.path("usage"));
    draft.noteServer(reply);
    stopReason = text(reply, "stop_reason");
    draft.stop = stop();
  }

  @Override
  public void finish() {
    var layout = new Layout();
    for (var block : blocks.values()) {
      switch (text(block.start(), "type")) {
        case "text" -> layout.addText(block.content().length());
        case "tool_use" -> {
          layout.addCall();
          draft.addCall(text(block.start(), "id"), text(block.start(), "name"), arguments(block));
        }
        case "redacted_thinking" -> layout.addReasoning(block.start());
        case "thinking" -> {
          // Cut off before its signature, it would be refused.
          if (!block.signature().isEmpty() || draft.stop == Draft.Stop.FINISHED) {
            layout.addReasoning(
                Json.MAPPER
                    .createObjectNode()
                    .put("type", "thinking")
                    .put("thinking", block.content().toString())
                    .put("signature", block.signature().toString()));
          }
        }
        default -> {}
      }
    }
    if (layout.hasReasoning()) {
      draft.state = layout.parts;
    }
  }

  private void begin(int index, JsonNode start) {
    var block = new Block(start, new StringBuilder(), new StringBuilder());
    blocks.put(index, block);
    append(block, start);
  }

  private void extend(int index, JsonNode delta) throws ProviderError {
    var block = blocks.get(index);
    if (block == null) {
      throw ProviderError.broken("the stream continued a block that it never began");
    }
    append(block, delta);
  }

  private void append(Block block, JsonNode piece) {
    String words = text(piece, "text");
    draft.addText(words);
    block.content().append(words).append(text(piece, "thinking"));
    block.content().append(text(piece, "partial_json"));
    block.signature().append(text(piece, "signature"));
  }

  /** A streamed call begins with an empty input, which says nothing about its arguments. */
  private static String arguments(Block block) {
    JsonNode input = block.start().path("input");
    return block.content().isEmpty() && !input.isEmpty()
        ? input.toString()
        : block.content().toString();
  }

  private Draft.Stop stop() throws ProviderError {
    return switch (stopReason) {
      case "" -> Draft.Stop.NOT_YET;
      case "max_tokens", "model_context_window_exceeded", "server_timeout" ->
          Draft.Stop.OUTPUT_LIMIT;
      case "schema_enforcement_failed" ->
          throw ProviderError.broken("the answer did not match its schema");
      case "refusal" -> Draft.Stop.REFUSED;
      default -> Draft.Stop.FINISHED;
    };
  }

  /** Counts are running totals, and a later event may leave any of them out. */
  private void takeUsage(JsonNode usage) {
    var before = draft.tokens;
    draft.tokens =
        new Tokens(
            latest(usage.path("input_tokens"), before.input()),
            latest(usage.path("output_tokens"), before.output()),
            latest(usage.path("cache_read_input_tokens"), before.cacheRead()),
            latest(usage.path("cache_creation_input_tokens"), before.cacheWrite()),
            latest(
                usage.path("cache_creation").path("ephemeral_1h_input_tokens"),
                before.writtenForAnHour()));
  }

  private static long latest(JsonNode reported, long before) {
    long count = Tokens.count(reported);
    return count > 0 ? count : before;
  }
}
