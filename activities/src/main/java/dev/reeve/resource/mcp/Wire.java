package dev.reeve.resource.mcp;

import io.modelcontextprotocol.modern.McpSchema;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Carries JSON-RPC messages to one server, which carries each out at most once. */
interface Wire extends AutoCloseable {
  /** A server without state gives no id. */
  record Session(@Nullable String id, @Nullable String version) {
    static final Session NONE = new Session(null, null);

    /** Whether it is of the generation that has no handshake. */
    boolean isModern() {
      return McpSchema.LATEST_PROTOCOL_VERSION.equals(version);
    }
  }

  /** A request, with the headers in which the modern generation repeats parts of it. */
  record Request(long id, String method, Object params, Map<String, String> headers) {
    Map<String, Object> message() {
      return Map.of("jsonrpc", "2.0", "id", id, "method", method, "params", params);
    }

    boolean isAnsweredBy(JsonNode message) {
      return !message.has("method") && message.path("id").asLong(0) == id;
    }
  }

  /** A JSON-RPC response, which may be an error, or anything else that came in its place. */
  record Answer(JsonNode response, @Nullable String sessionId) {}

  Answer request(Session session, Request request, Duration timeout)
      throws McpFailure, InterruptedException;

  /** For a message that has no answer. */
  void send(Session session, Object message, Duration timeout)
      throws McpFailure, InterruptedException;

  /** Hears what the server says unasked, in the background, until the next call of this. */
  void watch(Session session, @Nullable Request subscription);

  /** The server's words, without any key that it was given. */
  Redaction redaction();

  @Override
  void close();

  default void sendInBackground(Session session, Object message) {
    Thread.startVirtualThread(() -> {
      try {
        send(session, message, Duration.ofSeconds(5));
      } catch (McpFailure | InterruptedException _) {
        // The request that this is about reports its own outcome.
      }
    });
  }
}
