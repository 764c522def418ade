package dev.reeve.resource.mcp;

import dev.reeve.resource.model.ToolSpec;

/**
 * A tool of an MCP server.
 *
 * @param host where its calls go
 * @param name what the server calls it; a model knows it by the name in the spec
 */
public record McpTool(String server, String host, String name, ToolSpec spec) {}
