package dev.reeve.resource.mcp;

import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpClientException;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestHeaders;
import io.modelcontextprotocol.modern.client.transport.McpTransportRequest;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import tools.jackson.databind.JsonNode;

/**
 * The SDK's client of the modern generation. Its transport here works on the calling thread, and
 * keeps servers' errors from it, since it would answer some by sending a call again.
 */
final class ModernClient {
  static final String UNUSABLE = "gave no result that Reeve can use";

  /** Makes one request, and gives its result. */
  interface Asker {
    JsonNode ask(String method, Map<?, ?> params, Map<String, String> headers)
        throws McpFailure, InterruptedException;
  }

  private final Wire wire;
  private final McpSyncClient sdk;

  ModernClient(Wire wire, Unasked unasked, Asker asker) {
    var builder = McpClient.sync(new Transport(asker, wire instanceof HttpWire));
    if (unasked.fillsForms()) {
      builder.formElicitation(unasked::fill);
    }
    this.wire = wire;
    sdk =
        builder
            .jsonMapper(new JacksonMcpJsonMapper(ToolClient.MAPPER))
            .clientInfo(Sessions.CLIENT)
            .build();
  }

  McpSchema.ListToolsResult page(@Nullable String cursor) throws McpFailure, InterruptedException {
    return run(() -> sdk.tools().cursor(cursor).list());
  }

  McpSchema.CallToolResult call(String tool, JsonNode arguments)
      throws McpFailure, InterruptedException {
    Map<String, Object> named = new LinkedHashMap<>();
    arguments.forEachEntry(named::put);
    return run(() -> sdk.tool(tool).arguments(named).call());
  }

  private <T> T run(Supplier<T> request) throws McpFailure, InterruptedException {
    try {
      return request.get();
    } catch (CancellationException _) {
      var _ = Thread.interrupted();
      throw new InterruptedException();
    } catch (McpClientException e) {
      throw failure(McpFailure.Kind.UNANSWERED, UNUSABLE, e);
    } catch (IllegalArgumentException e) {
      throw failure(McpFailure.Kind.FAILED, "was not called", e);
    } catch (RuntimeException e) {
      if (Exceptions.unwrap(e) instanceof McpFailure failure) {
        throw failure;
      }
      throw e;
    }
  }

  private McpFailure failure(McpFailure.Kind kind, String what, RuntimeException cause) {
    return wire.redaction().failure(kind, what, Objects.toString(cause.getMessage(), ""));
  }

  /** Only HTTP repeats a call's arguments in headers. */
  private record Transport(Asker asker, boolean mirrorsToolParams) implements McpClientTransport {
    @Override
    public Flux<JsonRpc.JSONRPCMessage> exchange(McpTransportRequest request) {
      Map<String, String> headers = new HashMap<>();
      McpHttpRequestHeaders.forRequest(request).forEach(headers::put);
      headers.remove("Content-Type");
      try {
        JsonNode answer =
            asker.ask(request.method(), (Map<?, ?>) request.message().params(), headers);
        Map<String, Object> result = new LinkedHashMap<>();
        answer.forEachEntry(result::put);
        result.put("resultType", answer.path("resultType").asString(null));
        return Flux.just(JsonRpc.JSONRPCResponse.result(request.message().id(), result));
      } catch (McpFailure | InterruptedException e) {
        return Flux.error(e);
      }
    }
  }
}
