package dev.reeve.resource.model;

import static dev.reeve.resource.model.WireJson.writeText;

import dev.reeve.base.config.Config;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.record.journal.Message;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** Requests in Anthropic's Messages protocol. */
final class AnthropicWire implements Wire {
  /**
   * Claude's thinking is signed together with all that came before it. Without this, a compaction,
   * an edited role or a changed tool list would make every later request of the session fail.
   */
  private static final String DROP_STALE_THINKING =
      "{\"type\":\"adaptive\",\"block_binding\":{\"prefix_mismatch_behavior\":\"drop_block\"}}";

  private final Target target;
  private final URI url;

  AnthropicWire(Target target) {
    this.target = target;
    url = target.route(Config.Api.ANTHROPIC, "");
  }

  /** Asks for everything up to and including the open object to be cached. */
  static void writeBreakpoint(JsonGenerator json) {
    json.writeName("cache_control").writeRawValue("{\"type\":\"ephemeral\"}");
  }

  @Override
  public JsonRequest post(ModelRequest request) {
    var headers = new HashMap<>(target.keyHeaders());
    headers.put("anthropic-version", "2023-06-01");
    // Thinking is never asked for, so a model that has thought is one that is adaptive by default.
    boolean signedThinking = target.model().contains("claude") && hasThought(request);
    if (signedThinking) {
      headers.put("anthropic-beta", "thinking-binding-controls-2026-08-01");
    }
    return new JsonRequest(url, headers, json -> write(json, request, signedThinking));
  }

  @Override
  public Assembler assembler(Draft draft) {
    return new AnthropicAssembler(draft);
  }

  private boolean hasThought(ModelRequest request) {
    return request.messages().stream()
        .anyMatch(m -> m instanceof Message.Assistant answer && !target.stateOf(answer).isEmpty());
  }

  private void write(JsonGenerator json, ModelRequest request, boolean signedThinking) {
    json.writeStartObject().writeStringProperty("model", target.model());
    json.writeBooleanProperty("stream", true);
    json.writeNumberProperty("max_tokens", target.window().outputTokens());
    if (signedThinking) {
      json.writeName("thinking").writeRawValue(DROP_STALE_THINKING);
    }
    writeTools(json, request.tools());
    if (!request.system().isBlank()) {
      json.writeArrayPropertyStart("system").writeStartObject().writeStringProperty("type", "text");
      writeText(json, "text", request.system());
      writeBreakpoint(json);
      json.writeEndObject().writeEndArray();
    }
    new AnthropicMessages(json, target, request).write();
    json.writeEndObject();
  }

  private static void writeTools(JsonGenerator json, List<ToolSpec> tools) {
    if (tools.isEmpty()) {
      return;
    }
    json.writeArrayPropertyStart("tools");
    for (int i = 0; i < tools.size(); i++) {
      var tool = tools.get(i);
      json.writeStartObject().writeStringProperty("name", tool.name());
      writeText(json, "description", tool.description());
      json.writeName("input_schema").writeRawValue(tool.schemaText());
      if (i == tools.size() - 1) {
        writeBreakpoint(json);
      }
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
