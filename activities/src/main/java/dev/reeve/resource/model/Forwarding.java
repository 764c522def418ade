package dev.reeve.resource.model;

import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.base.http.Reply;
import dev.reeve.record.journal.Usage;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** A program's request on its way to the provider, and the answer on its way back. */
final class Forwarding {
  private final Http http;
  private final ModelEndpoint.Request request;
  private final Pricing pricing;
  private final ModelEndpoint.Recipient recipient;
  private final Consumer<String> textDeltas;
  private boolean unauthorized;

  Forwarding(
      Http http,
      ModelEndpoint.Request request,
      Pricing pricing,
      ModelEndpoint.Recipient recipient,
      Consumer<String> textDeltas) {
    this.http = http;
    this.request = request;
    this.pricing = pricing;
    this.recipient = recipient;
    this.textDeltas = textDeltas;
  }

  ModelAnswer send(Target target, Map<String, String> credential)
      throws ModelFailure, InterruptedException {
    var headers = new HashMap<>(request.headers());
    headers.putAll(credential);
    var post =
        JsonRequest.ofText(
            target.route(request.api(), request.query()),
            headers,
            "application/json",
            request.body());
    var draft = new Draft(textDeltas);
    draft.keepsRepeatedIds = true;
    try {
      var _ = http.send(post, HttpModel.LIMITS, reply -> pass(reply, target, draft));
      Answers.requireWhole(draft);
      return answer(draft, post);
    } catch (HttpFailure e) {
      throw ProviderError.broken(e.getMessage()).asFailure(target, spent(draft, post));
    } catch (ProviderError e) {
      throw e.asFailure(target, spent(draft, post));
    }
  }

  /** Whether the provider refused the credential before it began an answer. */
  boolean wasUnauthorized() {
    return unauthorized;
  }

  private Draft pass(Reply reply, Target target, Draft draft) throws IOException, ProviderError {
    unauthorized = reply.status() == 401;
    Answers.requireSuccess(reply);
    recipient.begin(
        !reply.hasType("application/json"),
        name -> {
          String value = reply.header(name);
          return value == null ? null : target.key().redact(value);
        });
    Assembler assembler =
        switch (request.api()) {
          case ANTHROPIC -> new AnthropicAssembler(draft);
          case OPENAI_RESPONSES -> new ResponsesAssembler(draft);
          case OPENAI_CHAT -> new ChatAssembler(draft, target.isOpenRouter());
        };
    Answers.read(
        reply,
        assembler,
        (data, document) -> recipient.accept(target.key().redact(data), document));
    return draft;
  }

  /** A conversation only grows, so the request's size serves as the answer's place in it. */
  private ModelAnswer answer(Draft draft, JsonRequest post) {
    return Answers.priced(draft, null, post.bodyBytes(), post.bodyBytes(), pricing);
  }

  private Usage spent(Draft draft, JsonRequest post) {
    return Answers.spent(draft, post.bodyBytes(), pricing);
  }
}
