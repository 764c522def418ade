package dev.reeve.resource.model;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import dev.reeve.record.journal.Usage;
import dev.reeve.resource.login.Subscription;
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
    void accept(String data, JsonNode document);
  }

  private final RuntimeChain.Link runtime;
  private final Target target;
  private final Function<String, Pricing> prices;
  private final Http http;
  private final @Nullable Subscription subscription;

  ModelEndpoint(
      RuntimeChain.Link runtime,
      Target target,
      Function<String, Pricing> prices,
      Http http,
      @Nullable Subscription subscription) {
    this.subscription = subscription;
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

  /** Every model of the built-in table does. Of any other, nothing is known. */
  public boolean takesPictures() {
    return prices.apply(model()).listed() != null;
  }

  /** Whether calls go out on a login, and not on an API key. */
  public boolean subscription() {
    return subscription != null;
  }

  /** The body that the native harness would send. */
  public String write(ModelRequest request) {
    return Wire.of(target).post(request).bodyText();
  }

  /** What a prompt costs with no cache hit, or null if the model's price is not known. */
  public @Nullable Long microUsdOfInput(long tokens) {
    return microUsdOf(tokens, 0);
  }

  /** The same for a whole call. */
  public @Nullable Long microUsdOf(long input, long output) {
    Usage usage = prices.apply(model()).usage(new Tokens(input, output, 0, 0, 0), null);
    return usage.unpricedCalls() > 0 ? null : usage.microUsd();
  }

  /**
   * Sends the request on the calling thread, which an interrupt abandons at once. It goes a second
   * time only if a login's token was refused, and then with a new one.
   */
  public ModelAnswer forward(Request request, Recipient recipient, Consumer<String> textDeltas)
      throws ModelFailure, InterruptedException {
    var call = new Forwarding(http, request, prices.apply(request.model()), recipient, textDeltas);
    if (subscription == null) {
      return call.send(target, target.keyHeaders());
    }
    try {
      Subscription.Token token = subscription.token();
      try {
        return call.send(target.with(token.credential()), token.headers());
      } catch (ModelFailure failure) {
        if (!call.wasUnauthorized()) {
          throw failure;
        }
      }
      token = subscription.tokenAfter(token);
      return call.send(target.with(token.credential()), token.headers());
    } catch (Failure failure) {
      if (!failure.code().startsWith("login_")) {
        throw failure;
      }
      boolean passing = failure.kind() == Failure.Kind.UNAVAILABLE;
      throw new ModelFailure(
          passing ? ModelFailure.Kind.TRANSIENT : ModelFailure.Kind.REJECTED,
          failure.getMessage(),
          null);
    }
  }
}
