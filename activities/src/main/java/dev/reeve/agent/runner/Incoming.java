package dev.reeve.agent.runner;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A well-formed message from a runner. */
sealed interface Incoming {
  /** Its answer to {@code kernel.start}. */
  record Ready(String revision) implements Incoming {}

  /** Something that it wants. The fields are the request's but for its kind, and are unchecked. */
  record Request(JsonNode id, String revision, String kind, ObjectNode fields) implements Incoming {
    /** Equal for a request that is made again. The id is the runner's own affair. */
    String digest() {
      return Digests.of(
          Json.canonical(Json.MAPPER.createArrayNode().add(revision).add(kind).add(fields)));
    }
  }
}
