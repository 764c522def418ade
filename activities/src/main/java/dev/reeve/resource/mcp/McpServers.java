package dev.reeve.resource.mcp;

import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Credential;
import dev.reeve.base.http.Http;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/**
 * The configured MCP servers. Each is reached on first use, in one session that all turns share.
 */
public final class McpServers implements AutoCloseable {
  private record Server(Credential token, Transport transport, ToolList tools) {}

  private final Config config;
  private final Map<String, String> environment;
  private final Http http;
  private final InstantSource clock;
  private final Map<String, Server> opened = new ConcurrentHashMap<>();

  public McpServers(Config config, Map<String, String> environment, Http http) {
    this(config, environment, http, InstantSource.system());
  }

  McpServers(Config config, Map<String, String> environment, Http http, InstantSource clock) {
    this.config = config;
    this.environment = environment;
    this.http = http;
    this.clock = clock;
  }

  /**
   * The same list for as long as the server's tools are unchanged. Fails with {@code
   * mcp_unavailable}, {@code unknown_mcp_server}, {@code missing_key} or {@code invalid_key}.
   */
  public List<McpTool> tools(String server) throws InterruptedException {
    return open(server).tools().get();
  }

  /** Runs the tool at most once. An interrupted call may have taken effect. */
  public ActionResult call(McpTool tool, JsonNode arguments) throws InterruptedException {
    var server = open(tool.server());
    var params = Json.MAPPER.createObjectNode().put("name", tool.name());
    params.set("arguments", arguments);
    try {
      var result = ToolResults.of(server.transport().request("tools/call", params));
      return new ActionResult(result.status(), server.token().redact(result.output()));
    } catch (McpFailure e) {
      return e.outcomeUnknown()
          ? ActionResult.unknown(e.getMessage())
          : ActionResult.error("Error: " + e.getMessage());
    }
  }

  @Override
  public void close() {
    opened.values().forEach(server -> server.tools().close());
  }

  private Server open(String name) {
    return opened.computeIfAbsent(name, this::create);
  }

  private Server create(String name) {
    var server = config.mcp().get(name);
    if (server == null) {
      throw Failure.invalid(
          "unknown_mcp_server",
          "There is no MCP server '%s'. Add it under mcp in reeve.yaml.".formatted(name));
    }
    var token = Credential.read(environment, server.tokenEnv(), "The MCP server " + name);
    var transport = new StreamableHttp(server, token, http);
    return new Server(token, transport, new ToolList(server, transport, clock));
  }
}
