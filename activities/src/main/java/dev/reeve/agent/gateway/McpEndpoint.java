package dev.reeve.agent.gateway;

import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Picture;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A {@link Gateway} as MCP servers that answer each POST with plain JSON. It keeps no state and
 * runs nothing, so any thread may call it, on any transport.
 */
public final class McpEndpoint {
  /** An HTTP answer. The body is JSON, or empty. */
  public record Reply(int status, String body) {}

  private static final int LONGEST_REQUEST = 16 * 1024 * 1024;
  private static final List<String> VERSIONS = List.of("2025-11-25", "2025-06-18", "2025-03-26");
  private static final int PARSE_ERROR = -32700;
  private static final int INVALID_REQUEST = -32600;
  private static final int METHOD_NOT_FOUND = -32601;
  private static final ActionResult NOT_THE_MODELS =
      ActionResult.error("Denied, and not run: only the model's own tool calls are answered here.");

  private McpEndpoint() {}

  /** Answers one HTTP request to the address of {@code server}. */
  public static Reply serve(Offer gateway, String server, String httpMethod, InputStream body)
      throws IOException {
    if (!httpMethod.equals("POST")) {
      return new Reply(405, "");
    }
    byte[] bytes = body.readNBytes(LONGEST_REQUEST + 1);
    if (bytes.length > LONGEST_REQUEST) {
      return error(413, null, INVALID_REQUEST, "The request is larger than 16 MiB.");
    }
    JsonNode request;
    try {
      request = Json.MAPPER.readTree(bytes);
    } catch (JacksonException e) {
      return error(400, null, PARSE_ERROR, e.getOriginalMessage());
    }
    if (!request.path("method").isString()) {
      return error(400, null, INVALID_REQUEST, "Expected one JSON-RPC request.");
    }
    JsonNode id = request.get("id");
    if (id == null) {
      return new Reply(202, "");
    }
    JsonNode params = request.path("params");
    return switch (request.path("method").stringValue()) {
      case "initialize" -> result(id, greeting(server, params));
      case "ping" -> result(id, Json.MAPPER.createObjectNode());
      case "tools/list" -> result(id, listing(gateway.catalog(), server));
      case "tools/call" -> result(id, content(fetch(gateway, server, params)));
      default -> error(200, id, METHOD_NOT_FOUND, "Method not found");
    };
  }

  private static ObjectNode greeting(String server, JsonNode params) {
    String wanted = params.path("protocolVersion").stringValue("");
    ObjectNode greeting = Json.MAPPER.createObjectNode();
    greeting.put("protocolVersion", VERSIONS.contains(wanted) ? wanted : VERSIONS.getFirst());
    greeting.putObject("capabilities").putObject("tools");
    greeting.putObject("serverInfo").put("name", server).put("version", "1");
    return greeting;
  }

  /** With no annotations, since a CLI does not ask before a tool that claims only to read. */
  private static ObjectNode listing(Catalog catalog, String server) {
    ObjectNode listing = Json.MAPPER.createObjectNode();
    ArrayNode tools = listing.putArray("tools");
    catalog
        .toolsOf(server)
        .forEach((name, spec) ->
            tools
                .addObject()
                .put("name", name)
                .put("description", spec.description())
                .set("inputSchema", spec.schema()));
    return listing;
  }

  private static ActionResult fetch(Offer gateway, String server, JsonNode params) {
    JsonNode meta = params.path("_meta");
    return gateway
        .results()
        .fetch(
            gateway.catalog().nameOf(server, params.path("name").stringValue("")),
            meta.path("claudecode/toolUseId").stringValue(meta.path("callId").stringValue(null)),
            params.hasNonNull("arguments")
                ? params.path("arguments")
                : Json.MAPPER.createObjectNode())
        .orElse(NOT_THE_MODELS);
  }

  private static ObjectNode content(ActionResult result) {
    ObjectNode answer = Json.MAPPER.createObjectNode();
    ArrayNode parts = answer.putArray("content");
    parts.addObject().put("type", "text").put("text", result.output());
    for (Picture picture : result.pictures()) {
      parts
          .addObject()
          .put("type", "image")
          .put("mimeType", picture.mediaType())
          .put("data", picture.base64());
    }
    return answer.put("isError", result.status() != ActionResult.Status.OK);
  }

  private static Reply result(JsonNode id, ObjectNode result) {
    return new Reply(200, Json.write(envelope(id).set("result", result)));
  }

  private static Reply error(int status, @Nullable JsonNode id, int code, String message) {
    ObjectNode reply = envelope(id);
    reply.putObject("error").put("code", code).put("message", message);
    return new Reply(status, Json.write(reply));
  }

  private static ObjectNode envelope(@Nullable JsonNode id) {
    return Json.MAPPER.createObjectNode().put("jsonrpc", "2.0").set("id", id);
  }
}
