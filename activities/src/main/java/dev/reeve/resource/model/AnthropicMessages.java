package dev.reeve.resource.model;

import static dev.reeve.resource.model.WireJson.writeText;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.record.action.Picture;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.ToolCall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** Writes a conversation as Anthropic's alternating messages of blocks. */
final class AnthropicMessages {
  /**
   * The last message is cached for the next call. The user message before it is marked too, since
   * the search for a cached prefix looks back only 20 blocks, and one answer may add more.
   */
  private static final int MESSAGES_WITH_BREAKPOINTS = 3;

  private final JsonGenerator json;
  private final Target target;
  private final ModelRequest request;
  private final CallIds ids = new CallIds();

  AnthropicMessages(JsonGenerator json, Target target, ModelRequest request) {
    this.json = json;
    this.target = target;
    this.request = request;
  }

  void write() {
    var groups = groupBySpeaker(request.messages());
    json.writeArrayPropertyStart("messages");
    for (int i = 0; i < groups.size(); i++) {
      var group = groups.get(i);
      boolean model = group.getFirst() instanceof Message.Assistant;
      boolean cached = i >= groups.size() - MESSAGES_WITH_BREAKPOINTS;
      json.writeStartObject().writeStringProperty("role", model ? "assistant" : "user");
      json.writeArrayPropertyStart("content");
      // Results must come before any text in their message.
      group.sort(Comparator.comparing(message -> message instanceof Message.User));
      for (int j = 0; j < group.size(); j++) {
        writeBlocks(group.get(j), cached && j == group.size() - 1);
      }
      json.writeEndArray().writeEndObject();
    }
    json.writeEndArray();
  }

  private static List<List<Message>> groupBySpeaker(List<Message> conversation) {
    var groups = new ArrayList<List<Message>>();
    for (Message message : conversation) {
      if (groups.isEmpty()
          || (groups.getLast().getFirst() instanceof Message.Assistant)
              != (message instanceof Message.Assistant)) {
        groups.add(new ArrayList<>());
      }
      groups.getLast().add(message);
    }
    return groups;
  }

  private void writeBlocks(Message message, boolean breakpoint) {
    switch (message) {
      case Message.Assistant answer -> writeAnswer(answer);
      case Message.User user -> writeWords(user.text(), breakpoint);
      case Message.ToolOutput output -> {
        start("tool_result").writeStringProperty("tool_use_id", ids.answeredBy(output.call()));
        writeContent(output);
        if (output.error()) {
          json.writeBooleanProperty("is_error", true);
        }
        end(breakpoint);
      }
    }
  }

  private void writeContent(Message.ToolOutput output) {
    List<Picture> pictures = request.picturesOf(output);
    if (pictures.isEmpty()) {
      writeText(json, "content", request.textOf(output));
      return;
    }
    json.writeArrayPropertyStart("content");
    writeWords(request.textOf(output), false);
    for (Picture picture : pictures) {
      start("image").writeObjectPropertyStart("source").writeStringProperty("type", "base64");
      json.writeStringProperty("media_type", picture.mediaType());
      json.writeStringProperty("data", picture.base64()).writeEndObject().writeEndObject();
    }
    json.writeEndArray();
  }

  private void writeAnswer(Message.Assistant answer) {
    Layout.replay(
        answer,
        target.stateOf(answer),
        json::writeTree,
        (_, words) -> writeWords(words, false),
        (_, call) -> writeCall(call));
  }

  private void writeWords(String words, boolean breakpoint) {
    writeText(start("text"), "text", words);
    end(breakpoint);
  }

  private void writeCall(ToolCall call) {
    start("tool_use").writeStringProperty("id", ids.issue(call));
    json.writeStringProperty("name", WireJson.name(call.name()));
    // Jackson refuses half a surrogate pair in a raw value, and encoding replaces it.
    String input = new String(WireJson.arguments(call.arguments()).getBytes(UTF_8), UTF_8);
    json.writeName("input").writeRawValue(input).writeEndObject();
  }

  private JsonGenerator start(String type) {
    return json.writeStartObject().writeStringProperty("type", type);
  }

  private void end(boolean breakpoint) {
    if (breakpoint) {
      AnthropicWire.writeBreakpoint(json);
    }
    json.writeEndObject();
  }
}
