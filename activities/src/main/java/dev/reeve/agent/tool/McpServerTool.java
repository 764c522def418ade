package dev.reeve.agent.tool;

import dev.reeve.base.json.Json;
import dev.reeve.record.action.Action;
import dev.reeve.resource.mcp.McpServers;
import dev.reeve.resource.mcp.McpTool;
import dev.reeve.resource.model.ToolSpec;
import tools.jackson.databind.JsonNode;

/** A tool of an MCP server. What the server says of its own harmlessness grants nothing. */
record McpServerTool(McpServers servers, McpTool tool) implements Tool {
  @Override
  public ToolSpec spec() {
    return tool.spec();
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    return new Invocation(
        new Action.McpCall(
            tool.spec().name(), tool.server(), tool.host(), tool.name(), Json.canonical(arguments)),
        _ -> servers.call(tool, arguments));
  }
}
