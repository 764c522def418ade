package dev.reeve.resource.mcp;

import dev.reeve.base.config.McpServer;
import dev.reeve.base.json.Json;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Deals with what a server says unasked: its own requests, and its notifications. */
record Unasked(McpServer.Elicitation elicitation, Runnable toolsChanged) {
  /** The response, if the message is a request. The server may wait for it before it goes on. */
  Optional<Object> hear(JsonNode message) {
    String method = message.path("method").asString("");
    if (method.equals(McpSchema.METHOD_NOTIFICATION_TOOLS_LIST_CHANGED)) {
      toolsChanged.run();
    }
    if (method.isEmpty() || !message.hasNonNull("id")) {
      return Optional.empty();
    }
    Map<String, Object> response = new LinkedHashMap<>();
    response.put("jsonrpc", JsonRpc.JSONRPC_VERSION);
    response.put("id", message.path("id"));
    if (method.equals("ping")) {
      response.put("result", Map.of());
    } else if (method.equals(McpSchema.METHOD_ELICITATION_CREATE) && fillsForms()) {
      response.put("result", fill(message.at("/params/requestedSchema")));
    } else {
      int code = McpSchema.ErrorCodes.METHOD_NOT_FOUND;
      response.put("error", new JsonRpc.JSONRPCResponse.JSONRPCError(code, "Method not found"));
    }
    return Optional.of(response);
  }

  boolean fillsForms() {
    return elicitation == McpServer.Elicitation.DEFAULTS;
  }

  McpSchema.ElicitResult fill(McpSchema.ElicitFormRequest form) {
    return fill(Json.MAPPER.<JsonNode>valueToTree(form.requestedSchema()));
  }

  /** A form without any default asks for a yes, which nobody is there to give. */
  private static McpSchema.ElicitResult fill(JsonNode schema) {
    Map<String, Object> values = new LinkedHashMap<>();
    schema
        .path("properties")
        .forEachEntry((name, field) -> {
          if (field.hasNonNull("default")) {
            values.put(name, field.path("default"));
          }
        });
    boolean complete =
        schema
            .path("required")
            .valueStream()
            .allMatch(name -> values.containsKey(name.asString("")));
    return complete && !values.isEmpty()
        ? McpSchema.ElicitResult.accept(values)
        : new McpSchema.ElicitResult(McpSchema.ElicitResult.Action.DECLINE, null);
  }
}
