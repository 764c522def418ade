package dev.reeve.agent.runner;

import tools.jackson.databind.node.ObjectNode;

/** A request that is answered with {@code request.rejected}. The runner may go on. */
final class Rejection extends Exception {
  private static final long serialVersionUID = 1;

  private final String code;

  Rejection(String code, String explanation) {
    super(explanation);
    this.code = code;
  }

  static Rejection invalid(String explanation) {
    return new Rejection("invalid_request", explanation);
  }

  ObjectNode reply() {
    return Envelopes.of("request.rejected").put("code", code).put("error", getMessage());
  }
}
