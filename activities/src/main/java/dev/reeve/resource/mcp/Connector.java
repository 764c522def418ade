package dev.reeve.resource.mcp;

import dev.reeve.base.config.McpCatalog;
import dev.reeve.base.config.McpServer;
import dev.reeve.base.config.Variables;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Credential;
import dev.reeve.base.http.Http;
import dev.reeve.resource.oauth.Resource;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a server's settings into a way to it. */
record Connector(
    McpCatalog catalog,
    Map<String, String> environment,
    Http http,
    McpServers.@Nullable Services services) {

  Wire wire(McpServer server, Unasked unasked) {
    McpServer.Values values = values(server);
    Redaction redaction = Redaction.of(server.name(), values);
    return switch (server.place()) {
      case McpServer.Local program -> {
        LocalServers jails = running(server).jails();
        var directory = catalog.directoryOf(server.name());
        yield new StdioWire(
            () -> jails.start(server.name(), program, values, directory), unasked, redaction);
      }
      case McpServer.Remote remote -> {
        URI url =
            values.query() == null ? remote.url() : URI.create(remote.url() + "?" + values.query());
        yield new HttpWire(new HttpEndpoint(http, url, keys(server, remote, values)), unasked);
      }
    };
  }

  /** Empty for a server that is local, or has a key of its own. */
  Optional<Resource> resource(McpServer server) {
    if (!(server.place() instanceof McpServer.Remote remote) || remote.tokenEnv() != null) {
      return Optional.empty();
    }
    McpServer.Values values = values(server);
    return values.headers().keySet().stream().anyMatch("Authorization"::equalsIgnoreCase)
        ? Optional.empty()
        : Optional.of(
            new Resource(
                server.name(),
                remote.url(),
                remote.oauth(),
                values.clientSecret(),
                values.privateKey()));
  }

  private Keys keys(McpServer server, McpServer.Remote remote, McpServer.Values values) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    values.headers().forEach((name, value) -> headers.put(name, value.strip()));
    headers.putAll(
        Credential.read(environment, remote.tokenEnv(), "The MCP server " + server.name())
            .asBearer());
    String advice =
        remote.tokenEnv() != null
            ? "check the token in " + remote.tokenEnv()
            : headers.isEmpty() ? "give it a token-env or a header" : "check its headers";
    var sent =
        new McpServer.Values(values.args(), values.env(), headers, values.query(), null, null);
    Keys.Authorisation oauth =
        resource(server)
            .map(found ->
                new Keys.Authorisation(services == null ? null : services.tokens().get(), found))
            .orElse(null);
    return new Keys(headers, oauth, advice, Redaction.of(server.name(), sent));
  }

  private McpServer.Values values(McpServer server) {
    String stored = server.stored();
    try {
      return ValueCheck.checked(
          stored == null
              ? server.values().map(value -> Variables.expand(value, environment))
              : stored(server, stored));
    } catch (Failure failure) {
      String message = "The MCP server %s: %s".formatted(server.name(), failure.getMessage());
      throw new Failure(failure.kind(), failure.code(), message, failure);
    }
  }

  private McpServer.Values stored(McpServer server, String name) {
    if (!name.startsWith(AddedServers.secretsOf(server.name()))
        || !server.values().equals(McpServer.Values.NONE)) {
      throw Failure.invalid(
          "invalid_config", "Its args, env, headers and keys are stored. Remove and add it again.");
    }
    var secrets = running(server).secrets();
    return secrets
        .recent(name, McpServer.Values.class)
        .or(() -> secrets.read(name, McpServer.Values.class))
        .orElseThrow(() ->
            Failure.conflict(
                "secret_not_found", "Its stored values are gone. Remove and add it again."));
  }

  private McpServers.Services running(McpServer server) {
    if (services == null) {
      throw Failure.unavailable(
          McpServers.NEEDS_REEVE, "Check it with: reeve mcp tools " + server.name());
    }
    return services;
  }
}
