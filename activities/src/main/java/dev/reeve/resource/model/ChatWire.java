package dev.reeve.resource.model;

import static dev.reeve.resource.model.WireJson.writeText;

import dev.reeve.base.config.Config;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.record.action.Picture;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.ToolCall;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

/** Requests in OpenAI's Chat Completions protocol, as the many compatible servers take them. */
final class ChatWire implements Wire {
  private static final Pattern OPENAI_MODEL = Pattern.compile("(gpt-|o)\\d.*");

  private final Target target;
  private final URI url;
  private final Map<String, String> headers;
  private final boolean openRouter;
  private final String outputLimitField;
  private final WrittenMessages written = new WrittenMessages();

  ChatWire(Target target) {
    this.target = target;
    url = target.route(Config.Api.OPENAI_CHAT, "");
    headers = target.key().asBearer();
    openRouter = target.isOpenRouter();
    // OpenAI's reasoning models refuse the old field, and many other servers ignore the new one.
    boolean openAi = target.isAt("azure.com") || OPENAI_MODEL.matcher(target.model()).matches();
    outputLimitField = openAi ? "max_completion_tokens" : "max_tokens";
  }

  @Override
  public JsonRequest post(ModelRequest request) {
    return new JsonRequest(url, headers, json -> write(json, request));
  }

  @Override
  public Assembler assembler(Draft draft) {
    return new ChatAssembler(draft, openRouter);
  }

  private void write(JsonGenerator json, ModelRequest request) {
    json.writeStartObject().writeStringProperty("model", target.model());
    json.writeBooleanProperty("stream", true);
    json.writeName("stream_options").writeRawValue("{\"include_usage\":true}");
    if (target.window().outputKnown()) {
      json.writeNumberProperty(outputLimitField, target.window().outputTokens());
    }
    if (openRouter && target.model().contains("anthropic/")) {
      AnthropicWire.writeBreakpoint(json);
    }
    writeTools(json, request.tools());
    json.writeArrayPropertyStart("messages");
    if (!request.system().isBlank()) {
      writeText(start(json, "system"), "content", request.system());
      json.writeEndObject();
    }
    List<Picture> pictures = new ArrayList<>();
    for (Message message : request.messages()) {
      if (!(message instanceof Message.ToolOutput)) {
        flush(json, pictures);
      }
      if (message instanceof Message.ToolOutput output && !output.images().isEmpty()) {
        writeMessage(json, message, request);
        pictures.addAll(request.picturesOf(output));
      } else {
        written.write(json, message, own -> writeMessage(own, message, request));
      }
    }
    flush(json, pictures);
    json.writeEndArray().writeEndObject();
    written.keepAtMost(request.messages().size());
  }

  private void writeMessage(JsonGenerator json, Message message, ModelRequest request) {
    switch (message) {
      case Message.User user -> writeText(start(json, "user"), "content", user.text());
      case Message.Assistant answer -> writeAnswer(start(json, "assistant"), answer);
      case Message.ToolOutput output -> {
        start(json, "tool").writeStringProperty("tool_call_id", output.call().id());
        writeText(json, "content", request.textOf(output));
      }
    }
    json.writeEndObject();
  }

  /** Only a user's message can hold images, and it must come after all of an answer's results. */
  private static void flush(JsonGenerator json, List<Picture> pictures) {
    if (pictures.isEmpty()) {
      return;
    }
    start(json, "user").writeArrayPropertyStart("content");
    json.writeStartObject().writeStringProperty("type", "text");
    json.writeStringProperty("text", "[Reeve] The images of those tool results:").writeEndObject();
    for (Picture picture : pictures) {
      json.writeStartObject().writeStringProperty("type", "image_url");
      json.writeObjectPropertyStart("image_url").writeStringProperty("url", picture.dataUrl());
      json.writeEndObject().writeEndObject();
    }
    json.writeEndArray().writeEndObject();
    pictures.clear();
  }

  private static JsonGenerator start(JsonGenerator json, String role) {
    return json.writeStartObject().writeStringProperty("role", role);
  }

  private static void writeTools(JsonGenerator json, List<ToolSpec> tools) {
    if (tools.isEmpty()) {
      return;
    }
    json.writeArrayPropertyStart("tools");
    for (var tool : tools) {
      json.writeStartObject().writeStringProperty("type", "function");
      json.writeObjectPropertyStart("function").writeStringProperty("name", tool.name());
      writeText(json, "description", tool.description());
      json.writeName("parameters").writeRawValue(tool.schemaText());
      json.writeEndObject().writeEndObject();
    }
    json.writeEndArray();
  }

  private void writeAnswer(JsonGenerator json, Message.Assistant answer) {
    JsonNode state = target.stateOf(answer);
    if (answer.text().isBlank() && !answer.toolCalls().isEmpty()) {
      json.writeNullProperty("content");
    } else {
      writeText(json, "content", answer.text());
    }
    writeFields(json, state.path(ChatAssembler.MESSAGE_FIELDS));
    if (!answer.toolCalls().isEmpty()) {
      json.writeArrayPropertyStart("tool_calls");
      int index = 0;
      for (var call : answer.toolCalls()) {
        writeCall(json, call, state.path(ChatAssembler.CALL_FIELDS).path(index++));
      }
      json.writeEndArray();
    }
  }

  private static void writeCall(JsonGenerator json, ToolCall call, JsonNode ownFields) {
    json.writeStartObject().writeStringProperty("id", call.id());
    json.writeStringProperty("type", "function").writeObjectPropertyStart("function");
    json.writeStringProperty("name", WireJson.name(call.name()));
    writeText(json, "arguments", WireJson.arguments(call.arguments()));
    json.writeEndObject();
    writeFields(json, ownFields);
    json.writeEndObject();
  }

  private static void writeFields(JsonGenerator json, JsonNode fields) {
    for (var field : fields.properties()) {
      json.writeName(field.getKey()).writeTree(field.getValue());
    }
  }
}
