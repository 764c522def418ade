package dev.reeve.resource.mcp;

import tools.jackson.databind.JsonNode;

/** A way to one MCP server, which opens its session as needed. */
interface Transport {
  /** Gives the request's result. The server carries the request out at most once. */
  JsonNode request(String method, JsonNode params) throws McpFailure, InterruptedException;
}
