package dev.reeve.agent.codex;

import dev.reeve.agent.vendor.Link;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.JsonNode;

/** The host's side of the JSON-RPC that {@code codex app-server} speaks. */
final class Rpc {
  /** Codex answered a request with an error. */
  static final class Refused extends IOException {
    Refused(String method, String error) {
      super("Codex refused " + method + ": " + error);
    }
  }

  private static final int NO_SUCH_METHOD = -32_601;

  private final Link link;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, CompletableFuture<JsonNode>> owed = new ConcurrentHashMap<>();

  Rpc(Link link) {
    this.link = link;
  }

  JsonNode call(String method, Map<String, ?> params) throws IOException, InterruptedException {
    long id = lastId.incrementAndGet();
    var answer = new CompletableFuture<JsonNode>();
    owed.put(id, answer);
    send(Map.of("id", id, "method", method, "params", params));
    JsonNode reply = link.await(answer);
    if (reply.has("error")) {
      throw new Refused(method, reply.at("/error/message").asString(""));
    }
    return reply.path("result");
  }

  void tell(String method) {
    send(Map.of("method", method));
  }

  /** Takes a line that has no method. */
  void settle(JsonNode reply) {
    CompletableFuture<JsonNode> answer = owed.remove(reply.path("id").asLong(0));
    if (answer != null) {
      answer.complete(reply);
    }
  }

  void answer(JsonNode request, Map<String, ?> result) {
    send(Map.of("id", request.path("id"), "result", result));
  }

  void refuse(JsonNode request) {
    var error = Map.of("code", NO_SUCH_METHOD, "message", "Reeve does not answer this.");
    send(Map.of("id", request.path("id"), "error", error));
  }

  private void send(Map<String, ?> message) {
    link.send(Json.MAPPER.valueToTree(message));
  }
}
