package dev.reeve.resource.model;

import static dev.reeve.resource.model.WireJson.text;

import dev.reeve.base.json.Json;
import java.math.BigDecimal;
import tools.jackson.databind.JsonNode;

/** Answers in the Chat Completions protocol. */
final class ChatAssembler implements Assembler {
  /** In the state: the fields to send back on the message. */
  static final String MESSAGE_FIELDS = "message";

  /** In the state: the fields to send back on each of its calls. */
  static final String CALL_FIELDS = "calls";

  private final Draft draft;
  private final boolean billsInUsd;
  private final ChatCalls calls = new ChatCalls();
  private final ChatReasoning reasoning = new ChatReasoning();

  ChatAssembler(Draft draft, boolean billsInUsd) {
    this.draft = draft;
    this.billsInUsd = billsInUsd;
  }

  @Override
  public boolean event(JsonNode chunk) throws ProviderError {
    JsonNode choice = chunk.path("choices").path(0);
    take(chunk, choice, choice.path("delta"));
    choice.path("delta").path("tool_calls").forEach(calls::addFragment);
    return true;
  }

  @Override
  public void whole(JsonNode reply) throws ProviderError {
    JsonNode choice = reply.path("choices").path(0);
    if (choice.path("message").isObject()) {
      draft.stop = Draft.Stop.FINISHED;
    }
    take(reply, choice, choice.path("message"));
    choice.path("message").path("tool_calls").forEach(calls::addWhole);
  }

  @Override
  public void finish() {
    calls.addTo(draft);
    var state = Json.MAPPER.createObjectNode();
    JsonNode messageFields = reasoning.fields();
    if (!messageFields.isEmpty()) {
      state.set(MESSAGE_FIELDS, messageFields);
    }
    JsonNode callFields = calls.ownFields();
    if (!callFields.isEmpty()) {
      state.set(CALL_FIELDS, callFields);
    }
    draft.state = state;
  }

  private void take(JsonNode reply, JsonNode choice, JsonNode message) throws ProviderError {
    if (choice.hasNonNull("error")) {
      throw ProviderError.inStream(choice.path("error"));
    }
    draft.noteServer(reply);
    draft.addText(text(message, "content"));
    message.path("content").forEach(part -> draft.addText(text(part, "text")));
    draft.addText(text(message, "refusal"));
    reasoning.add(message);
    String reason = text(choice, "finish_reason");
    draft.stop =
        switch (reason) {
          case "" -> draft.stop;
          case "length", "max_tokens", "model_length" -> Draft.Stop.OUTPUT_LIMIT;
          case "content_filter" -> Draft.Stop.REFUSED;
          case "error", "abort", "network_error", "insufficient_system_resource" ->
              throw ProviderError.broken("the server gave up the answer (" + reason + ")");
          default -> draft.stop == Draft.Stop.NOT_YET ? Draft.Stop.FINISHED : draft.stop;
        };
    // Moonshot puts it in the choice.
    JsonNode usage = reply.path("usage").isEmpty() ? choice.path("usage") : reply.path("usage");
    if (!usage.isEmpty()) {
      takeUsage(usage);
    }
    // OpenRouter passes this failure of Gemini's on as a "stop".
    if (!reason.isEmpty() && text(choice, "native_finish_reason").equals("MALFORMED_RESPONSE")) {
      throw ProviderError.broken("the model's answer was malformed");
    }
  }

  private void takeUsage(JsonNode usage) {
    JsonNode prompt = usage.path("prompt_tokens");
    JsonNode details = usage.path("prompt_tokens_details");
    // Gemini and Grok bill for reasoning, but count it only in the total.
    long rest =
        prompt.isNumber() ? Tokens.count(usage.path("total_tokens")) - Tokens.count(prompt) : 0;
    draft.tokens =
        Tokens.ofInclusive(
            prompt,
            details.isEmpty() ? usage : details,
            Math.max(rest, Tokens.count(usage.path("completion_tokens"))));
    if (billsInUsd && usage.path("cost").isNumber()) {
      BigDecimal billed = dollars(usage.path("cost"));
      // On the operator's own upstream key, the cost is only OpenRouter's fee.
      draft.billedUsd =
          usage.path("is_byok").asBoolean(false)
              ? billed.add(upstream(usage.path("cost_details")))
              : billed;
    }
  }

  private static BigDecimal upstream(JsonNode costs) {
    return costs.hasNonNull("upstream_inference_cost")
        ? dollars(costs.path("upstream_inference_cost"))
        : dollars(costs.path("upstream_inference_prompt_cost"))
            .add(dollars(costs.path("upstream_inference_completions_cost")));
  }

  private static BigDecimal dollars(JsonNode amount) {
    return BigDecimal.valueOf(Math.clamp(amount.asDouble(0), 0, 1e6));
  }
}
