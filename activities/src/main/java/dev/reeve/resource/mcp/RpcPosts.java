package dev.reeve.resource.mcp;

import static dev.reeve.resource.mcp.McpFailure.Kind.FAILED;
import static dev.reeve.resource.mcp.McpFailure.Kind.SESSION_EXPIRED;
import static dev.reeve.resource.mcp.McpFailure.Kind.UNANSWERED;

import dev.reeve.base.config.Config;
import dev.reeve.base.http.Credential;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.base.http.Reply;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** JSON-RPC messages to one server, each in one POST, and what each reply proves. */
final class RpcPosts {
  private static final long MAX_REPLY_BYTES = 16L << 20;
  private static final Duration COURTESY_TIMEOUT = Duration.ofSeconds(5);
  private static final String SESSION_HEADER = "Mcp-Session-Id";

  /** The specification asks for a 404, but servers built on its examples answer with a 400. */
  private static final Pattern UNKNOWN_SESSION =
      Pattern.compile("(?i)no valid session|invalid.{0,16}session|server not initialized");

  /** A server without state gives no id. */
  record Session(@Nullable String id, @Nullable String version) {
    static final Session NONE = new Session(null, null);
  }

  record Answer(JsonNode result, @Nullable String sessionId) {}

  private final Config.McpServer server;
  private final Credential token;
  private final Http http;
  private final AtomicLong lastId = new AtomicLong();

  RpcPosts(Config.McpServer server, Credential token, Http http) {
    this.server = server;
    this.token = token;
    this.http = http;
  }

  Answer request(Session session, String method, JsonNode params, Duration timeout)
      throws McpFailure, InterruptedException {
    long id = lastId.incrementAndGet();
    var request = message().put("id", id).put("method", method).set("params", params);
    try {
      return post(session, request, timeout, reply -> answer(session, id, reply));
    } catch (HttpFailure e) {
      if (e.mayHaveArrived()) {
        cancel(session, id, method);
      }
      throw failure(e);
    } catch (InterruptedException e) {
      cancel(session, id, method);
      throw e;
    }
  }

  void notify(Session session, String method, Duration timeout)
      throws McpFailure, InterruptedException {
    try {
      var _ = post(session, message().put("method", method), timeout, Reply::status);
    } catch (HttpFailure e) {
      throw failure(e);
    }
  }

  McpFailure failure(McpFailure.Kind kind, String what, String serverWords) {
    String quoted = serverWords.isBlank() ? "" : ": " + token.quote(serverWords);
    return new McpFailure(kind, "The MCP server %s %s%s.".formatted(server.name(), what, quoted));
  }

  private McpFailure failure(HttpFailure cause) {
    return cause.mayHaveArrived()
        ? failure(UNANSWERED, "gave no answer", cause.getMessage())
        : failure(FAILED, "could not be reached", cause.getMessage());
  }

  private <T> T post(
      Session session, JsonNode message, Duration timeout, Http.Reader<T, McpFailure> reader)
      throws HttpFailure, McpFailure, InterruptedException {
    var headers = new HashMap<>(token.asBearer());
    headers.put("Accept", "application/json, text/event-stream");
    if (session.id() != null) {
      headers.put(SESSION_HEADER, session.id());
    }
    if (session.version() != null) {
      headers.put("MCP-Protocol-Version", session.version());
    }
    return http.send(
        new JsonRequest(server.url(), headers, json -> json.writeTree(message)),
        new Http.Limits(timeout, timeout, MAX_REPLY_BYTES),
        reader);
  }

  private Answer answer(Session session, long id, Reply reply) throws IOException, McpFailure {
    if (!reply.succeeded()) {
      throw refusal(session, reply);
    }
    JsonNode response =
        reply.hasType("text/event-stream") ? await(session, id, reply) : parse(reply.text());
    JsonNode error = response.path("error");
    if (error.isObject()) {
      String what = "answered with error " + error.path("code").asInt(0);
      String data = error.hasNonNull("data") ? " " + error.path("data") : "";
      throw failure(FAILED, what, error.path("message").asString("") + data);
    }
    if (!responds(response, id) || !response.path("result").isObject()) {
      throw failure(UNANSWERED, "ended its reply without a readable result", "");
    }
    return new Answer(response.path("result"), reply.header(SESSION_HEADER));
  }

  private JsonNode await(Session session, long id, Reply reply) throws IOException {
    var events = reply.events();
    for (String data = events.next(); data != null; data = events.next()) {
      JsonNode message = parse(data);
      if (responds(message, id)) {
        return message;
      }
      if (message.has("method") && message.hasNonNull("id")) {
        respond(session, message);
      }
    }
    return MissingNode.getInstance();
  }

  /** A 5xx or a 408 may come from a proxy that passed the request on, and a 303 follows success. */
  private McpFailure refusal(Session session, Reply reply) {
    int status = reply.status();
    String body = reply.hasType("text/html") ? "" : reply.excerpt();
    String words = parse(body).path("error").path("message").asString(body);
    String what = "answered HTTP " + status;
    if (session.id() != null
        && (status == 404 || (status == 400 && UNKNOWN_SESSION.matcher(words).find()))) {
      return failure(SESSION_EXPIRED, what, words);
    }
    if (status == 401 || status == 403) {
      what +=
          server.tokenEnv() == null
              ? " (give it a token-env in reeve.yaml)"
              : " (check the token in " + server.tokenEnv() + ")";
    } else if (status / 100 == 3 || status == 404 || status == 405) {
      what += " (check its url in reeve.yaml; redirects are not followed)";
    }
    return failure(
        status >= 500 || status == 408 || status == 303 ? UNANSWERED : FAILED, what, words);
  }

  /** The server may wait for this before it answers. Reeve offers it nothing but pings. */
  private void respond(Session session, JsonNode request) {
    var response = message().set("id", request.path("id"));
    if (request.path("method").asString("").equals("ping")) {
      response.putObject("result");
    } else {
      response.putObject("error").put("code", -32601).put("message", "Method not found");
    }
    sendInBackground(session, response);
  }

  /** A closed connection does not tell a server to stop working; only this does. */
  private void cancel(Session session, long id, String method) {
    if (method.equals("tools/call")) {
      var notification = message().put("method", "notifications/cancelled");
      notification.putObject("params").put("requestId", id);
      sendInBackground(session, notification);
    }
  }

  private void sendInBackground(Session session, JsonNode message) {
    Thread.startVirtualThread(
        () -> {
          try {
            var _ = post(session, message, COURTESY_TIMEOUT, Reply::status);
          } catch (HttpFailure | McpFailure | InterruptedException _) {
            // The request that this is about reports its own outcome.
          }
        });
  }

  private static boolean responds(JsonNode message, long id) {
    return !message.has("method") && message.path("id").asLong(0) == id;
  }

  private static ObjectNode message() {
    return Json.MAPPER.createObjectNode().put("jsonrpc", "2.0");
  }

  private static JsonNode parse(String json) {
    try {
      return Json.MAPPER.readTree(json);
    } catch (JacksonException _) {
      return MissingNode.getInstance();
    }
  }
}
