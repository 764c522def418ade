package dev.reeve.resource.model;

import static dev.reeve.resource.model.WireJson.text;

import dev.reeve.base.json.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Answers in the Responses protocol, where each item comes whole once its deltas are over. */
final class ResponsesAssembler implements Assembler {
  private final Draft draft;
  private final Layout layout = new Layout();
  private int streamedOfItem;
  private boolean replayable = true;

  ResponsesAssembler(Draft draft) {
    this.draft = draft;
  }

  @Override
  public boolean event(JsonNode event) throws ProviderError {
    switch (text(event, "type")) {
      case "response.output_text.delta", "response.refusal.delta" -> {
        draft.addText(text(event, "delta"));
        streamedOfItem += text(event, "delta").length();
      }
      case "response.output_item.done" -> take(event.path("item"));
      case "response.completed", "response.incomplete", "response.failed" ->
          end(event.path("response"));
      case "error" -> throw ProviderError.inStream(event);
      default -> {}
    }
    return draft.stop == Draft.Stop.NOT_YET;
  }

  @Override
  public void whole(JsonNode response) throws ProviderError {
    response.path("output").forEach(this::take);
    end(response);
  }

  /** Reasoning is refused when it comes back without its content, or without the item it led to. */
  @Override
  public void finish() {
    boolean spoke = !draft.text().isBlank() || draft.hasCalls();
    if (replayable && spoke && draft.stop == Draft.Stop.FINISHED && !layout.endsInReasoning()) {
      draft.state = layout.parts;
    }
  }

  private void take(JsonNode item) {
    switch (text(item, "type")) {
      case "reasoning" -> {
        layout.addReasoning(item);
        replayable &= !text(item, "encrypted_content").isEmpty();
      }
      case "function_call" -> {
        layout.addCall().put("id", text(item, "id"));
        draft.addCall(text(item, "call_id"), name(item), text(item, "arguments"));
      }
      case "custom_tool_call" ->
          draft.addCall(
              text(item, "call_id"), name(item), Json.write(Map.of("input", text(item, "input"))));
      case "tool_search_call" -> {
        if (text(item, "execution").equals("client")) {
          draft.addCall(text(item, "call_id"), "tool_search", item.path("arguments").toString());
        }
      }
      case "message" -> {
        var words = new StringBuilder();
        item.path("content")
            .forEach(part -> words.append(text(part, "text")).append(text(part, "refusal")));
        draft.addText(words.substring(Math.min(streamedOfItem, words.length())));
        streamedOfItem = 0;
        layout
            .addText(words.length())
            .put("id", text(item, "id"))
            .put("phase", text(item, "phase"));
      }
      default -> {}
    }
  }

  private static String name(JsonNode call) {
    String namespace = text(call, "namespace");
    return namespace.isEmpty() ? text(call, "name") : namespace + "__" + text(call, "name");
  }

  private void end(JsonNode response) throws ProviderError {
    draft.noteServer(response);
    if (response.hasNonNull("error")) {
      throw ProviderError.inStream(response.path("error"));
    }
    JsonNode usage = response.path("usage");
    draft.tokens =
        Tokens.ofInclusive(
            usage.path("input_tokens"),
            usage.path("input_tokens_details"),
            Tokens.count(usage.path("output_tokens")));
    boolean filtered = text(response.path("incomplete_details"), "reason").equals("content_filter");
    draft.stop =
        switch (text(response, "status")) {
          case "completed" -> Draft.Stop.FINISHED;
          case "incomplete" -> filtered ? Draft.Stop.REFUSED : Draft.Stop.OUTPUT_LIMIT;
          default -> throw ProviderError.broken("the server gave up the answer");
        };
  }
}
