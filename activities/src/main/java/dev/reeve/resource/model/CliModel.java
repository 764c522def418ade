package dev.reeve.resource.model;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.record.journal.Message;
import java.util.function.Consumer;

/** A model on a subscription, for Reeve's own questions. */
record CliModel(ModelEndpoint endpoint, CliCaller cli) implements Model {
  @Override
  public RuntimeChain.Link runtime() {
    return endpoint.runtime();
  }

  @Override
  public int inputTokenLimit() {
    return endpoint.contextTokens() - endpoint.outputTokens();
  }

  @Override
  public ModelAnswer call(ModelRequest request, Consumer<String> textDeltas)
      throws ModelFailure, InterruptedException {
    if (request.messages().size() != 1
        || !request.tools().isEmpty()
        || !(request.messages().getFirst() instanceof Message.User question)) {
      throw new IllegalArgumentException("A CLI is asked one question, with no tools");
    }
    ModelAnswer answer = cli.ask(endpoint, request.system(), question.text());
    textDeltas.accept(answer.message().text());
    return answer;
  }
}
