package dev.reeve.resource.model;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/** A model behind any of the HTTP protocols. */
final class HttpModel implements Model {
  /** A reasoning model, or a local one that is loading, may be silent for minutes. */
  static final Http.Limits LIMITS =
      new Http.Limits(Duration.ofMinutes(10), Duration.ofHours(1), 64L << 20);

  private final RuntimeChain.Link runtime;
  private final Target target;
  private final Wire wire;
  private final Pricing pricing;
  private final Http http;

  HttpModel(RuntimeChain.Link runtime, Target target, Wire wire, Pricing pricing, Http http) {
    this.runtime = runtime;
    this.target = target;
    this.wire = wire;
    this.pricing = pricing;
    this.http = http;
  }

  @Override
  public RuntimeChain.Link runtime() {
    return runtime;
  }

  @Override
  public int inputTokenLimit() {
    return target.window().inputTokens();
  }

  @Override
  public ModelAnswer call(ModelRequest request, Consumer<String> textDeltas)
      throws ModelFailure, InterruptedException {
    var post = wire.post(request);
    var draft = new Draft(textDeltas);
    // Tokens that go unreported are guessed from this, and a picture has far fewer than its bytes.
    int textBytes = post.bodyBytes() - request.pictureBytes();
    try {
      var _ = http.send(post, LIMITS, reply -> read(reply, draft));
      Answers.requireWhole(draft);
      return Answers.priced(
          draft, target.seal(draft.state), request.messages().size(), textBytes, pricing);
    } catch (HttpFailure e) {
      throw ProviderError.broken(e.getMessage())
          .asFailure(target, Answers.spent(draft, textBytes, pricing));
    } catch (ProviderError e) {
      throw e.asFailure(target, Answers.spent(draft, textBytes, pricing));
    }
  }

  private Draft read(Reply reply, Draft draft) throws IOException, ProviderError {
    Answers.requireSuccess(reply);
    Answers.read(reply, wire.assembler(draft), (_, _) -> {});
    return draft;
  }
}
