package dev.reeve.resource.model;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.Reply;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A model behind any of the HTTP protocols. */
final class HttpModel implements Model {
  /** A reasoning model, or a local one that is loading, may be silent for minutes. */
  private static final Http.Limits LIMITS =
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
    try {
      var draft = http.send(post, LIMITS, reply -> read(reply, new Draft(textDeltas)));
      return switch (draft.stop) {
        case FINISHED, OUTPUT_LIMIT -> answer(draft, request, post.bodyBytes());
        case NOT_YET -> throw ProviderError.broken("the reply ended before the answer did");
        case REFUSED -> throw ProviderError.refusal();
      };
    } catch (HttpFailure e) {
      throw ProviderError.broken(e.getMessage()).asFailure(target);
    } catch (ProviderError e) {
      throw e.asFailure(target);
    }
  }

  private Draft read(Reply reply, Draft draft) throws IOException, ProviderError {
    if (!reply.succeeded() || reply.hasType("text/html")) {
      throw ProviderError.of(reply);
    }
    var assembler = wire.assembler(draft);
    if (reply.hasType("application/json")) {
      assembler.whole(parse(reply.text()));
    } else {
      var events = reply.events();
      String data;
      do {
        data = events.next();
      } while (data != null && !data.startsWith("[DONE]") && assembler.event(parse(data)));
    }
    assembler.finish();
    return draft;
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

  private ModelAnswer answer(Draft draft, ModelRequest request, int requestBytes) {
    String state = target.seal(draft.state);
    var message =
        new Message.Assistant(draft.text(), draft.calls(request.messages().size()), state);
    long answerBytes = message.text().length() + (state == null ? 0L : state.length());
    for (var call : message.toolCalls()) {
      answerBytes += call.name().length() + call.arguments().length();
    }
    var usage = pricing.usage(draft.tokens.orEstimated(requestBytes, answerBytes), draft.billedUsd);
    return new ModelAnswer(message, usage, draft.stop == Draft.Stop.OUTPUT_LIMIT);
  }
}
