package dev.reeve.api;

import dev.reeve.assembly.ClusterFeature;
import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.record.access.Bearer;
import dev.reeve.resource.mcp.McpRegistry;
import dev.reeve.resource.mcp.NewServer;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@RequestMapping(ApiConfiguration.V1 + "/mcp/servers")
@Tag(name = "MCP")
final class McpRoutes {
  /** {@code name} is what models and rules call it. */
  record OfferedTool(String name, String description, JsonNode inputSchema) {}

  record SignOut(boolean revoked) {}

  private final McpRegistry registry;
  private final ClusterFeature cluster;

  McpRoutes(Reeve reeve) {
    registry = reeve.mcp().registry();
    cluster = reeve.cluster();
  }

  @GetMapping
  @Operation(summary = "List the MCP servers")
  Page<McpRegistry.ServerView> listMcpServers() {
    return new Page<>(registry.list(), null);
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Add an MCP server")
  McpRegistry.ServerView addMcpServer(@RequestBody NewServer body) {
    cluster.requireOneHost("Put the server under mcp in every host's reeve.yaml.");
    return registry.add(Fields.required("name", body.name()), body);
  }

  @GetMapping("/{name}")
  @Operation(summary = "Show an MCP server")
  McpRegistry.ServerView getMcpServer(@PathVariable String name) {
    return registry.show(name);
  }

  @DeleteMapping("/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove an added MCP server, with its keys and files")
  void removeMcpServer(
      @PathVariable String name, @RequestAttribute(Doorkeeper.BEARER) Bearer bearer)
      throws InterruptedException {
    registry.remove(name, bearer.name());
  }

  @GetMapping("/{name}/tools")
  @Operation(summary = "Ask an MCP server for its tools")
  Page<OfferedTool> listMcpTools(@PathVariable String name) throws InterruptedException {
    return new Page<>(
        registry.tools(name).stream()
            .map(tool -> tool.spec())
            .map(spec -> new OfferedTool(spec.name(), spec.description(), spec.schema()))
            .toList(),
        null);
  }

  @PostMapping("/{name}/login")
  @Operation(summary = "Make a link to sign in to an MCP server")
  ConsentRoutes.SignInLink loginToMcpServer(
      @PathVariable String name, @RequestAttribute(Doorkeeper.BEARER) Bearer bearer)
      throws InterruptedException {
    return new ConsentRoutes.SignInLink(name, registry.login(name, bearer.name()).toString());
  }

  @PostMapping("/{name}/logout")
  @Operation(summary = "Revoke and delete an MCP server's tokens")
  SignOut logoutOfMcpServer(@PathVariable String name) throws InterruptedException {
    return new SignOut(registry.logout(name));
  }

  @ExceptionHandler(HttpMessageNotReadableException.class)
  ResponseEntity<Problem> unreadable() {
    return Problem.unreadableBody(
        "one JSON object, with only the fields of a server, each of its type.");
  }
}
