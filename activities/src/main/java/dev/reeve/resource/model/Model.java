package dev.reeve.resource.model;

import dev.reeve.base.config.RuntimeChain;
import java.util.function.Consumer;

/** One model of one provider. Only {@code ModelCalls} calls it, so that every call is metered. */
public interface Model {
  RuntimeChain.Link runtime();

  /** How many tokens a request may hold, with room left for the answer. */
  int inputTokenLimit();

  /**
   * Sends exactly one request, on the calling thread, and streams the answer's text as it comes.
   * Interrupting the calling virtual thread abandons the request at once.
   */
  ModelAnswer call(ModelRequest request, Consumer<String> textDeltas)
      throws ModelFailure, InterruptedException;
}
