package dev.reeve.resource.mcp;

import com.google.common.base.Suppliers;
import dev.reeve.base.json.Json;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpClientException;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestHeaders;
import io.modelcontextprotocol.modern.client.transport.McpTransportRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;

/**
 * The SDK's client, for servers of both generations. Its transport here works on the calling
 * thread, and keeps servers' errors from it, since it would answer some by sending a call again.
 */
final class SdkClient {
  private static final McpJsonMapper MAPPER =
      new JacksonMcpJsonMapper(
          Json.MAPPER.rebuild().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build());

  /** For one call, and for one page of tools. */
  record Timeouts(Duration call, Duration page) {}

  private final Wire wire;
  private final Sessions sessions;
  private final Timeouts timeouts;
  private final Supplier<McpSyncClient> plain;
  private final Supplier<McpSyncClient> mirroring;

  SdkClient(Wire wire, Sessions sessions, Unasked unasked, Timeouts timeouts) {
    this.wire = wire;
    this.sessions = sessions;
    this.timeouts = timeouts;
    plain = Suppliers.memoize(() -> build(unasked, false));
    mirroring = Suppliers.memoize(() -> build(unasked, true));
  }

  McpSchema.ListToolsResult page(@Nullable String cursor) throws McpFailure, InterruptedException {
    try {
      return run(client -> client.tools().cursor(cursor).list());
    } catch (McpFailure e) {
      sessions.doubt();
      throw e;
    }
  }

  McpSchema.CallToolResult call(String tool, JsonNode arguments)
      throws McpFailure, InterruptedException {
    Map<String, Object> named = new LinkedHashMap<>();
    arguments.forEachEntry(named::put);
    return run(client -> client.tool(tool).arguments(named).call());
  }

  private <T> T run(Function<McpSyncClient, T> request) throws McpFailure, InterruptedException {
    // Only modern HTTP repeats arguments in headers.
    boolean mirrors = sessions.current().isModern() && wire instanceof HttpWire;
    try {
      return request.apply((mirrors ? mirroring : plain).get());
    } catch (CancellationException _) {
      var _ = Thread.interrupted();
      throw new InterruptedException();
    } catch (McpClientException e) {
      throw unusable(McpFailure.Kind.UNANSWERED, "gave no result that Reeve can use", e);
    } catch (IllegalArgumentException e) {
      throw unusable(McpFailure.Kind.FAILED, "was not called", e);
    } catch (RuntimeException e) {
      if (Exceptions.unwrap(e) instanceof McpFailure failure) {
        throw failure;
      }
      throw e;
    }
  }

  private McpFailure unusable(McpFailure.Kind kind, String what, RuntimeException cause) {
    return wire.redaction().failure(kind, what, Objects.toString(cause.getMessage(), ""));
  }

  private McpSyncClient build(Unasked unasked, boolean mirrors) {
    var builder = McpClient.sync(new Transport(mirrors)).jsonMapper(MAPPER);
    if (unasked.fillsForms()) {
      builder.formElicitation(unasked::fill);
    }
    return builder.clientInfo(Sessions.CLIENT).build();
  }

  private final class Transport implements McpClientTransport {
    private final boolean mirrors;

    Transport(boolean mirrors) {
      this.mirrors = mirrors;
    }

    @Override
    public boolean mirrorsToolParams() {
      return mirrors;
    }

    @Override
    public Flux<JsonRpc.JSONRPCMessage> exchange(McpTransportRequest request) {
      String method = request.method();
      var question =
          new Sessions.Question(
              method,
              (Map<?, ?>) request.message().params(),
              mirrors ? headers(request) : Map.of(),
              method.equals(McpSchema.METHOD_TOOLS_CALL) ? timeouts.call() : timeouts.page());
      try {
        boolean modern = sessions.current().isModern();
        JsonNode answer = sessions.ask(question);
        if (method.equals(McpSchema.METHOD_TOOLS_LIST)) {
          wire.redaction().applyWithin(answer.path("tools"));
        }
        Object result = Messages.forSchema(method, answer, modern);
        return Flux.just(JsonRpc.JSONRPCResponse.result(request.message().id(), result));
      } catch (McpFailure | InterruptedException e) {
        return Flux.error(e);
      }
    }

    private static Map<String, String> headers(McpTransportRequest request) {
      Map<String, String> headers = new HashMap<>();
      McpHttpRequestHeaders.forRequest(request).forEach(headers::put);
      headers.remove("Content-Type");
      return headers;
    }
  }
}
