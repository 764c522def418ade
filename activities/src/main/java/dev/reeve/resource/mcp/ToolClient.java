package dev.reeve.resource.mcp;

import com.google.common.base.Suppliers;
import dev.reeve.base.json.Json;
import io.modelcontextprotocol.modern.McpSchema;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Lists and calls a server's tools, in the SDK's schema. Within a classic session each is one bare
 * request, and the SDK's client would only add time to it.
 */
final class ToolClient {
  static final JsonMapper MAPPER =
      Json.MAPPER.rebuild().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  /** For one call, and for one page of tools. */
  record Timeouts(Duration call, Duration page) {}

  private final Wire wire;
  private final Sessions sessions;
  private final Timeouts timeouts;
  private final Supplier<ModernClient> modern;
  private volatile boolean lastPageFailed;

  ToolClient(Wire wire, Sessions sessions, Unasked unasked, Timeouts timeouts) {
    this.wire = wire;
    this.sessions = sessions;
    this.timeouts = timeouts;
    modern = Suppliers.memoize(() -> new ModernClient(wire, unasked, this::ask));
  }

  McpSchema.ListToolsResult page(@Nullable String cursor) throws McpFailure, InterruptedException {
    try {
      var page =
          sessions.current().isModern()
              ? modern.get().page(cursor)
              : classic(
                  McpSchema.METHOD_TOOLS_LIST,
                  cursor == null ? Map.of() : Map.of("cursor", cursor),
                  McpSchema.ListToolsResult.class);
      lastPageFailed = false;
      return page;
    } catch (McpFailure e) {
      // One failure may be passing, and a session can hold state that a turn relies on.
      sessions.doubt(lastPageFailed);
      lastPageFailed = true;
      throw e;
    }
  }

  McpSchema.CallToolResult call(String tool, JsonNode arguments)
      throws McpFailure, InterruptedException {
    return sessions.current().isModern()
        ? modern.get().call(tool, arguments)
        : classic(
            McpSchema.METHOD_TOOLS_CALL,
            Map.of("name", tool, "arguments", arguments),
            McpSchema.CallToolResult.class);
  }

  private <T> T classic(String method, Map<?, ?> params, Class<T> type)
      throws McpFailure, InterruptedException {
    JsonNode result = ask(method, params, Map.of());
    try {
      return MAPPER.treeToValue(result, type);
    } catch (JacksonException e) {
      throw wire.redaction()
          .failure(McpFailure.Kind.UNANSWERED, ModernClient.UNUSABLE, e.getOriginalMessage());
    }
  }

  private JsonNode ask(String method, Map<?, ?> params, Map<String, String> headers)
      throws McpFailure, InterruptedException {
    if (method.equals(McpSchema.METHOD_TOOLS_CALL)) {
      var question = new Sessions.Question(method, params, headers, timeouts.call());
      return Messages.callResult(sessions.ask(question));
    }
    JsonNode page = sessions.ask(new Sessions.Question(method, params, headers, timeouts.page()));
    wire.redaction().applyWithin(page.path("tools"));
    return Messages.toolPage(page);
  }
}
