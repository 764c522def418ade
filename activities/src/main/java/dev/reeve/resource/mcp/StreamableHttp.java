package dev.reeve.resource.mcp;

import static dev.reeve.resource.mcp.McpFailure.Kind.FAILED;

import dev.reeve.base.config.Config;
import dev.reeve.base.http.Credential;
import dev.reeve.base.http.Http;
import dev.reeve.base.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The Streamable HTTP transport's sessions: the handshake, and a new one when the old is gone. */
final class StreamableHttp implements Transport {
  private static final List<String> VERSIONS =
      List.of("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");

  /** Turns wait for the handshake and the tool list, so these get less time than a tool may. */
  private static final Duration HOUSEKEEPING_TIMEOUT = Duration.ofSeconds(15);

  private final RpcPosts posts;
  private final Duration callTimeout;
  private final Duration housekeepingTimeout;
  private final ReentrantLock opening = new ReentrantLock();
  private volatile RpcPosts.@Nullable Session session;

  StreamableHttp(Config.McpServer server, Credential token, Http http) {
    posts = new RpcPosts(server, token, http);
    callTimeout = server.timeout();
    housekeepingTimeout =
        callTimeout.compareTo(HOUSEKEEPING_TIMEOUT) < 0 ? callTimeout : HOUSEKEEPING_TIMEOUT;
  }

  @Override
  public JsonNode request(String method, JsonNode params) throws McpFailure, InterruptedException {
    Duration timeout = method.equals("tools/call") ? callTimeout : housekeepingTimeout;
    var known = session;
    var used = known == null ? replace(null) : known;
    try {
      return posts.request(used, method, params, timeout).result();
    } catch (McpFailure e) {
      if (!e.sessionExpired()) {
        throw e;
      }
      return posts.request(replace(used), method, params, timeout).result();
    }
  }

  /** Of the many turns that may find a session gone, one opens the next. */
  private RpcPosts.Session replace(RpcPosts.@Nullable Session gone)
      throws McpFailure, InterruptedException {
    if (!opening.tryLock(housekeepingTimeout.toMillis(), TimeUnit.MILLISECONDS)) {
      throw posts.failure(FAILED, "did not open a session in time", "");
    }
    try {
      var current = session;
      if (current == null || current.equals(gone)) {
        session = null;
        current = handshake();
        session = current;
      }
      return current;
    } catch (McpFailure e) {
      // Whatever became of the handshake, the request that waits for it was not carried out.
      throw new McpFailure(FAILED, e.getMessage());
    } finally {
      opening.unlock();
    }
  }

  private RpcPosts.Session handshake() throws McpFailure, InterruptedException {
    var params = Json.MAPPER.createObjectNode().put("protocolVersion", VERSIONS.getFirst());
    params.putObject("capabilities");
    params.putObject("clientInfo").put("name", "reeve").put("version", "1");
    var answer = posts.request(RpcPosts.Session.NONE, "initialize", params, housekeepingTimeout);
    String version = answer.result().path("protocolVersion").asString("");
    if (!VERSIONS.contains(version)) {
      throw posts.failure(FAILED, "speaks a protocol version that Reeve does not", version);
    }
    var opened = new RpcPosts.Session(answer.sessionId(), version);
    posts.notify(opened, "notifications/initialized", housekeepingTimeout);
    return opened;
  }
}
