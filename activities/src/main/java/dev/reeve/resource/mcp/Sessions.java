package dev.reeve.resource.mcp;

import static dev.reeve.resource.mcp.McpFailure.Kind.CONSENT_NEEDED;
import static dev.reeve.resource.mcp.McpFailure.Kind.FAILED;
import static dev.reeve.resource.mcp.McpFailure.Kind.REFUSED;
import static dev.reeve.resource.mcp.McpFailure.Kind.SESSION_EXPIRED;
import static dev.reeve.resource.mcp.McpFailure.Kind.UNANSWERED;

import io.modelcontextprotocol.modern.McpHttp;
import io.modelcontextprotocol.modern.McpSchema;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The one session with a server, and a new one when that is gone. A server that refuses the
 * handshake is tried in the modern generation, which has none.
 */
final class Sessions {
  static final McpSchema.Implementation CLIENT =
      new McpSchema.Implementation("reeve", null, "1", null, null, null);

  private static final List<String> CLASSIC =
      List.of("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");
  private static final Wire.Session MODERN =
      new Wire.Session(null, McpSchema.LATEST_PROTOCOL_VERSION);

  /** What is asked, whichever session it is asked in. */
  record Question(String method, Map<?, ?> params, Map<String, String> headers, Duration timeout) {}

  private final Wire wire;
  private final Unasked unasked;
  private final Duration patience;
  private final AtomicLong lastId = new AtomicLong();
  private final ReentrantLock opening = new ReentrantLock();
  private volatile Wire.@Nullable Session session;

  /** {@code patience} is for the handshake. */
  Sessions(Wire wire, Unasked unasked, Duration patience) {
    this.wire = wire;
    this.unasked = unasked;
    this.patience = patience;
  }

  Wire.Session current() throws McpFailure, InterruptedException {
    var known = session;
    return known == null ? replace(null) : known;
  }

  /** Gives the result. */
  JsonNode ask(Question question) throws McpFailure, InterruptedException {
    var used = current();
    try {
      return ask(used, question).response();
    } catch (McpFailure e) {
      if (e.kind() != SESSION_EXPIRED) {
        throw e;
      }
      return ask(replace(used), question).response();
    }
  }

  /**
   * After a list has failed. A server without state never says that it has changed its generation,
   * and many have words of their own for a session that is gone, or that another account opened.
   */
  void doubt(boolean again) {
    var known = session;
    if (known != null && (known.id() == null || (again && wire instanceof HttpWire))) {
      session = null;
    }
  }

  private Wire.Answer ask(Wire.Session used, Question question)
      throws McpFailure, InterruptedException {
    Wire.Request request = request(question);
    try {
      Wire.Answer answer = wire.request(used, request, question.timeout());
      return new Wire.Answer(result(request, answer.response()), answer.sessionId());
    } catch (McpFailure e) {
      if (e.kind() == UNANSWERED) {
        cancel(used, request);
      }
      throw e;
    } catch (InterruptedException e) {
      cancel(used, request);
      throw e;
    }
  }

  private Wire.Request request(Question question) {
    return new Wire.Request(
        lastId.incrementAndGet(), question.method(), question.params(), question.headers());
  }

  private JsonNode result(Wire.Request request, JsonNode response) throws McpFailure {
    JsonNode error = response.path("error");
    if (error.isObject()) {
      String what = "answered with error " + error.path("code").asInt(0);
      String data = error.hasNonNull("data") ? " " + error.path("data") : "";
      throw wire.redaction().failure(REFUSED, what, error.path("message").asString("") + data);
    }
    if (!request.isAnsweredBy(response) || !response.path("result").isObject()) {
      throw wire.redaction().failure(UNANSWERED, "ended its reply without a readable result", "");
    }
    return response.path("result");
  }

  /** Only over modern HTTP does a closed connection tell a server to stop working. */
  private void cancel(Wire.Session used, Wire.Request request) {
    if (request.method().equals(McpSchema.METHOD_TOOLS_CALL) && !used.equals(MODERN)) {
      wire.sendInBackground(
          used,
          Messages.notification(
              McpSchema.METHOD_NOTIFICATION_CANCELLED, Map.of("requestId", request.id())));
    }
  }

  /** Of the many turns that may find a session gone, one opens the next. */
  private Wire.Session replace(Wire.@Nullable Session gone)
      throws McpFailure, InterruptedException {
    if (!opening.tryLock(patience.toMillis(), TimeUnit.MILLISECONDS)) {
      throw wire.redaction().failure(FAILED, "did not open a session in time", "");
    }
    try {
      var current = session;
      if (current == null || current.equals(gone)) {
        session = null;
        current = open();
        session = current;
      }
      return current;
    } catch (McpFailure e) {
      // Whatever became of the handshake, the request that waits for it was not carried out.
      throw e.kind() == CONSENT_NEEDED ? e : new McpFailure(FAILED, e.getMessage());
    } finally {
      opening.unlock();
    }
  }

  private Wire.Session open() throws McpFailure, InterruptedException {
    try {
      return handshake();
    } catch (McpFailure classic) {
      if (classic.kind() != REFUSED) {
        throw classic;
      }
      try {
        return discover();
      } catch (McpFailure modern) {
        throw modern.kind() == REFUSED ? classic : modern;
      }
    }
  }

  private Wire.Session handshake() throws McpFailure, InterruptedException {
    Map<String, Object> params =
        Map.of(
            "protocolVersion", CLASSIC.getFirst(),
            "capabilities", capabilities(),
            "clientInfo", CLIENT);
    String method = McpSchema.METHOD_INITIALIZE;
    var headers = Map.of(McpHttp.Headers.MCP_METHOD, method);
    var answer = ask(Wire.Session.NONE, new Question(method, params, headers, patience));
    String version = answer.response().path("protocolVersion").asString("");
    if (!CLASSIC.contains(version)) {
      throw wire.redaction()
          .failure(REFUSED, "speaks a protocol version that Reeve does not", version);
    }
    var opened = new Wire.Session(answer.sessionId(), version);
    try {
      wire.send(opened, Messages.notification("notifications/initialized", Map.of()), patience);
    } catch (McpFailure e) {
      // Some servers refuse this and work all the same. The next request will tell.
      if (e.kind() != REFUSED && e.kind() != SESSION_EXPIRED) {
        throw e;
      }
    }
    if (announcesChanges(answer) || unasked.fillsForms()) {
      wire.watch(opened, null);
    }
    return opened;
  }

  private Wire.Session discover() throws McpFailure, InterruptedException {
    var answer = ask(MODERN, modern(McpSchema.METHOD_SERVER_DISCOVER, Map.of()));
    var opened = new Wire.Session(answer.sessionId(), MODERN.version());
    if (announcesChanges(answer)) {
      var wanted = Map.of("notifications", Map.of("toolsListChanged", true));
      wire.watch(opened, request(modern(McpSchema.METHOD_SUBSCRIPTIONS_LISTEN, wanted)));
    }
    return opened;
  }

  private Question modern(String method, Map<String, ?> params) {
    Map<String, Object> all = new HashMap<>(params);
    all.put(
        "_meta",
        Map.of(
            McpSchema.MetaKeys.PROTOCOL_VERSION,
            McpSchema.LATEST_PROTOCOL_VERSION,
            McpSchema.MetaKeys.CLIENT_CAPABILITIES,
            capabilities(),
            McpSchema.MetaKeys.CLIENT_INFO,
            CLIENT));
    return new Question(method, all, Map.of(McpHttp.Headers.MCP_METHOD, method), patience);
  }

  private Map<String, Object> capabilities() {
    return unasked.fillsForms() ? Map.of("elicitation", Map.of("form", Map.of())) : Map.of();
  }

  private static boolean announcesChanges(Wire.Answer greeting) {
    return greeting.response().at("/capabilities/tools/listChanged").asBoolean(false);
  }
}
