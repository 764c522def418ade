package dev.reeve.resource.model;

import static dev.reeve.resource.model.WireJson.text;
import static dev.reeve.resource.model.WireJson.writeText;

import dev.reeve.base.config.Config;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.record.action.Picture;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.ToolCall;
import java.net.URI;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

/**
 * Requests in OpenAI's Responses protocol. Nothing is stored there: each holds the whole history.
 */
final class ResponsesWire implements Wire {
  private final Target target;
  private final URI url;

  ResponsesWire(Target target) {
    this.target = target;
    url = target.route(Config.Api.OPENAI_RESPONSES, "");
  }

  @Override
  public JsonRequest post(ModelRequest request) {
    return new JsonRequest(url, target.key().asBearer(), json -> write(json, request));
  }

  @Override
  public Assembler assembler(Draft draft) {
    return new ResponsesAssembler(draft);
  }

  private void write(JsonGenerator json, ModelRequest request) {
    json.writeStartObject().writeStringProperty("model", target.model());
    json.writeBooleanProperty("stream", true).writeBooleanProperty("store", false);
    if (target.window().outputKnown()) {
      json.writeNumberProperty("max_output_tokens", target.window().outputTokens());
    }
    if (!request.system().isBlank()) {
      writeText(json, "instructions", request.system());
    }
    writeTools(json, request.tools());
    json.writeArrayPropertyStart("input");
    var ids = new CallIds();
    for (Message message : request.messages()) {
      switch (message) {
        case Message.User user -> {
          writeText(
              start(json, "message").writeStringProperty("role", "user"), "content", user.text());
          json.writeEndObject();
        }
        case Message.Assistant answer ->
            Layout.replay(
                answer,
                target.stateOf(answer),
                json::writeTree,
                (place, words) -> writeWords(json, place, words),
                (place, call) -> writeCall(json, place, ids.issue(call), call));
        case Message.ToolOutput output -> {
          start(json, "function_call_output");
          json.writeStringProperty("call_id", ids.answeredBy(output.call()));
          writeOutput(json, request.textOf(output), request.picturesOf(output));
          json.writeEndObject();
        }
      }
    }
    json.writeEndArray().writeEndObject();
  }

  private static void writeOutput(JsonGenerator json, String text, List<Picture> pictures) {
    if (pictures.isEmpty()) {
      writeText(json, "output", text);
      return;
    }
    json.writeArrayPropertyStart("output");
    writeText(start(json, "input_text"), "text", text);
    json.writeEndObject();
    for (Picture picture : pictures) {
      start(json, "input_image")
          .writeStringProperty("image_url", picture.dataUrl())
          .writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writeTools(JsonGenerator json, List<ToolSpec> tools) {
    json.writeArrayPropertyStart("tools");
    for (var tool : tools) {
      // Strict mode is the default here, and would make every optional argument required.
      start(json, "function").writeBooleanProperty("strict", false);
      writeText(json.writeStringProperty("name", tool.name()), "description", tool.description());
      json.writeName("parameters").writeRawValue(tool.schemaText()).writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writeWords(JsonGenerator json, JsonNode place, String words) {
    start(json, "message").writeStringProperty("role", "assistant");
    copy(json, place, "phase");
    if (text(place, "id").isEmpty()) {
      writeText(json, "content", words);
    } else {
      copy(json, place, "id");
      json.writeStringProperty("status", "completed").writeArrayPropertyStart("content");
      writeText(start(json, "output_text"), "text", words);
      json.writeArrayPropertyStart("annotations").writeEndArray().writeEndObject().writeEndArray();
    }
    json.writeEndObject();
  }

  private static void writeCall(JsonGenerator json, JsonNode place, String id, ToolCall call) {
    copy(start(json, "function_call"), place, "id");
    json.writeStringProperty("call_id", id).writeStringProperty("name", WireJson.name(call.name()));
    writeText(json, "arguments", WireJson.arguments(call.arguments()));
    json.writeEndObject();
  }

  private static JsonGenerator start(JsonGenerator json, String type) {
    return json.writeStartObject().writeStringProperty("type", type);
  }

  private static void copy(JsonGenerator json, JsonNode place, String field) {
    if (!text(place, field).isEmpty()) {
      json.writeStringProperty(field, text(place, field));
    }
  }
}
