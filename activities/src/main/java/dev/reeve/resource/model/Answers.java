package dev.reeve.resource.model;

import dev.reeve.base.http.Reply;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.Usage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads a provider's reply into a draft, and prices it. */
final class Answers {
  /** Sees each document of a reply, once the assembler has taken it. */
  interface Witness {
    void saw(String data, JsonNode document);
  }

  private Answers() {}

  static void requireSuccess(Reply reply) throws ProviderError {
    if (!reply.succeeded() || reply.hasType("text/html")) {
      throw ProviderError.of(reply);
    }
  }

  static void read(Reply reply, Assembler assembler, Witness witness)
      throws IOException, ProviderError {
    if (reply.hasType("application/json")) {
      String data = reply.text();
      JsonNode document = parse(data);
      assembler.whole(document);
      witness.saw(data, document);
    } else {
      var events = reply.events();
      boolean more = true;
      for (String data; more && (data = events.next()) != null && !data.startsWith("[DONE]"); ) {
        JsonNode document = parse(data);
        more = assembler.event(document);
        witness.saw(data, document);
      }
    }
    assembler.finish();
  }

  static void requireWhole(Draft draft) throws ProviderError {
    if (draft.stop == Draft.Stop.NOT_YET) {
      throw ProviderError.broken("the reply ended before the answer did");
    }
    if (draft.stop == Draft.Stop.REFUSED) {
      throw ProviderError.refusal();
    }
  }

  /**
   * The draft as it stands, with its cost.
   *
   * @param position of the answer in its conversation
   */
  static ModelAnswer priced(
      Draft draft, @Nullable String state, int position, int requestBytes, Pricing pricing) {
    var message = new Message.Assistant(draft.text(), draft.calls(position), state);
    long answerBytes = message.text().length() + (state == null ? 0L : state.length());
    for (var call : message.toolCalls()) {
      answerBytes += call.name().length() + call.arguments().length();
    }
    var usage = pricing.usage(draft.tokens.orEstimated(requestBytes, answerBytes), draft.billedUsd);
    return new ModelAnswer(message, usage, draft.stop == Draft.Stop.OUTPUT_LIMIT, draft.served);
  }

  /** What an answer that broke off, or was refused, is billed as. */
  static Usage spent(Draft draft, int requestBytes, Pricing pricing) {
    boolean began = draft.tokens.prompt() > 0 || !draft.text().isEmpty();
    return began ? priced(draft, null, 0, requestBytes, pricing).usage() : Usage.NONE;
  }

  private static JsonNode parse(String data) throws ProviderError {
    try {
      JsonNode document = Json.MAPPER.readTree(data);
      if (!document.path("error").isEmpty() || !WireJson.text(document, "error").isEmpty()) {
        throw ProviderError.inStream(document.path("error"));
      }
      return document;
    } catch (JacksonException _) {
      throw ProviderError.broken("the reply was cut off, or is not JSON");
    }
  }
}
