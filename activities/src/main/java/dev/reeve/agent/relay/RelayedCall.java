package dev.reeve.agent.relay;

import dev.reeve.resource.model.ModelAnswer;
import dev.reeve.resource.model.ModelEndpoint;
import dev.reeve.resource.model.ModelFailure;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** A model call that a CLI wants to make. It is valid only inside its {@link Relay.Handler}. */
public final class RelayedCall {
  private final ModelEndpoint endpoint;
  private final Screening.Passed request;
  private final Delivery delivery;
  private boolean answered;

  RelayedCall(ModelEndpoint endpoint, Screening.Passed request, Delivery delivery) {
    this.endpoint = endpoint;
    this.request = request;
    this.delivery = delivery;
  }

  /** The request's body, parsed. */
  public JsonNode request() {
    return request.document();
  }

  /** The request as the provider will get it, less the credential. */
  public ModelEndpoint.Request raw() {
    return request.request();
  }

  /** Sends the request to the provider once. Any one thread may, and again if that failed. */
  public ModelAnswer forward(Consumer<String> textDeltas)
      throws ModelFailure, InterruptedException {
    ModelAnswer answer = endpoint.forward(request.request(), delivery, textDeltas);
    answered = true;
    return answer;
  }

  boolean isAnswered() {
    return answered;
  }
}
