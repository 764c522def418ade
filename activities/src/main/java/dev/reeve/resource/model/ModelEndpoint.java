package dev.reeve.resource.model;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.base.http.Reply;
import dev.reeve.record.journal.Usage;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A runtime's provider, for a program that writes its own requests but holds no credential. */
public final class ModelEndpoint {
  /**
   * A request as the program wrote it.
   *
   * @param query empty, or with its question mark
   * @param headers none of which is a credential
   * @param model the one that the body names, by which the call is priced
   */
  public record Request(
      Config.Api api, String query, Map<String, String> headers, String body, String model) {}

  /** Gets the provider's reply, with the credential taken out of it. */
  public interface Recipient {
    /** The reply is an answer: a stream of events, or one document. */
    void begin(boolean streamed, Function<String, @Nullable String> headers);

    /** The next document. It is parsed from the words that the provider sent. */
    void accept(String data, JsonNode document) throws IOException;
  }

  private final RuntimeChain.Link runtime;
  private final Target target;
  private final Function<String, Pricing> prices;
  private final Http http;

  ModelEndpoint(
      RuntimeChain.Link runtime, Target target, Function<String, Pricing> prices, Http http) {
    this.runtime = runtime;
    this.target = target;
    this.prices = prices;
    this.http = http;
  }

  public RuntimeChain.Link runtime() {
    return runtime;
  }

  /** The id that the provider knows the runtime's model by. */
  public String model() {
    return target.model();
  }

  /** The protocol that the provider is best spoken to in. */
  public Config.Api api() {
    return target.api();
  }

  public int contextTokens() {
    return target.window().inputTokens() + outputTokens();
  }

  public int outputTokens() {
    return target.window().outputTokens();
  }

  /** Whether calls go out on a login, and not on an API key. */
  public boolean subscription() {
    return false;
  }

  /** Sends exactly one request, on the calling thread, which an interrupt abandons at once. */
  public ModelAnswer forward(Request request, Recipient recipient, Consumer<String> textDeltas)
      throws ModelFailure, InterruptedException {
    var headers = new HashMap<>(request.headers());
    headers.putAll(target.keyHeaders());
    var post =
        new JsonRequest(
            target.route(request.api(), request.query()),
            headers,
            json -> json.writeRawValue(request.body()));
    var draft = new Draft(textDeltas);
    try {
      var _ = http.send(post, HttpModel.LIMITS, reply -> pass(reply, request, draft, recipient));
      Answers.requireWhole(draft);
      return answer(draft, request, post);
    } catch (HttpFailure e) {
      throw failure(ProviderError.broken(e.getMessage()), draft, request, post);
    } catch (ProviderError e) {
      throw failure(e, draft, request, post);
    }
  }

  private Draft pass(Reply reply, Request request, Draft draft, Recipient recipient)
      throws IOException, ProviderError {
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

  private ModelAnswer answer(Draft draft, Request request, JsonRequest post) {
    int bytes = post.bodyBytes();
    return Answers.priced(draft, null, bytes, bytes, prices.apply(request.model()));
  }

  private ModelFailure failure(
      ProviderError error, Draft draft, Request request, JsonRequest post) {
    boolean began = draft.tokens.prompt() > 0 || !draft.text().isEmpty();
    return error.asFailure(target, began ? answer(draft, request, post).usage() : Usage.NONE);
  }
}
