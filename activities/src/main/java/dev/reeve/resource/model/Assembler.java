package dev.reeve.resource.model;

import tools.jackson.databind.JsonNode;

/** Turns one reply into a {@link Draft}. */
interface Assembler {
  /** Takes the next event of a stream, and says whether more are due. */
  boolean event(JsonNode event) throws ProviderError;

  /** Takes the reply of a server that does not stream. */
  void whole(JsonNode reply) throws ProviderError;

  /** Completes the draft, once the reply has ended. */
  void finish();
}
