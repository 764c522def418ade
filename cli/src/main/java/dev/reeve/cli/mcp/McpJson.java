package dev.reeve.cli.mcp;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.Variables;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the file in which other agents and editors list their MCP servers. */
final class McpJson {
  static final String DISABLED = "mcp_server_disabled";

  private static final String INVALID = "invalid_mcp_json";
  private static final Set<String> TYPES =
      Set.of("", "stdio", "http", "streamable-http", "streamableHttp");

  /** Leaving one of these out would change what the server does, or is given. */
  private static final List<String> UNSUPPORTED = List.of("cwd", "envFile", "headersHelper");

  private McpJson() {}

  /** One server of the file. */
  record Entry(String name, JsonNode settings) {
    /** Its URL or command, without what may be a secret. */
    String target() {
      return settings
          .path("command")
          .asString(settings.path("url").asString("").replaceFirst("\\?.*", ""));
    }

    /** The request that adds it. */
    ObjectNode describe(Map<String, String> environment) {
      check();
      ObjectNode server = Json.MAPPER.createObjectNode().put("name", name);
      for (String key : List.of("url", "command")) {
        if (settings.hasNonNull(key)) {
          server.put(key, value(key, settings.path(key), environment));
        }
      }
      settings
          .path("args")
          .forEach(arg -> server.withArrayProperty("args").add(value("args", arg, environment)));
      for (String key : List.of("env", "headers")) {
        settings
            .path(key)
            .forEachEntry((field, text) ->
                server.withObjectProperty(key).put(field, value(key, text, environment)));
      }
      JsonNode oauth = settings.path("oauth");
      for (String key : List.of("clientId", "clientSecret")) {
        if (oauth.hasNonNull(key)) {
          server.withObjectProperty("oauth").put(key, value(key, oauth.path(key), environment));
        }
      }
      if (oauth.hasNonNull("callbackPort")) {
        // That client was registered with this address, so its sign-in ends by pasting.
        String port = value("callbackPort", oauth.path("callbackPort"), environment);
        server
            .withObjectProperty("oauth")
            .put("redirectUri", "http://localhost:" + port + "/callback");
      }
      return server;
    }

    private void check() {
      if (!settings.isObject()) {
        throw Failure.invalid(INVALID, "Expected an object with a url or a command.");
      }
      if (settings.path("disabled").asBoolean(false)) {
        throw Failure.invalid(DISABLED, "It is disabled.");
      }
      if (!TYPES.contains(settings.path("type").asString(""))) {
        throw Failure.invalid(
            INVALID, "Its type must be stdio or http. An sse server often has a /mcp address too.");
      }
      for (String key : UNSUPPORTED) {
        if (settings.hasNonNull(key)) {
          throw Failure.invalid(INVALID, "Reeve has no " + key + ". Use \"reeve mcp add\".");
        }
      }
      if ((settings.hasNonNull("args") && !settings.path("args").isArray())
          || (settings.hasNonNull("env") && !settings.path("env").isObject())
          || (settings.hasNonNull("headers") && !settings.path("headers").isObject())) {
        throw Failure.invalid(INVALID, "args is a list, and env and headers are objects.");
      }
    }

    private static String value(String key, JsonNode value, Map<String, String> environment) {
      if (!value.isValueNode() || value.isNull()) {
        throw Failure.invalid(INVALID, key + " holds something that is no text.");
      }
      if (value.asString().contains("${input:")) {
        throw Failure.invalid(INVALID, key + " asks for an editor's input. Use ${VARIABLE}.");
      }
      return Variables.expand(value.asString(), environment);
    }
  }

  static List<Entry> read(Path path) {
    var file = new TextFile(path.toString(), INVALID);
    JsonNode root;
    try {
      root =
          Json.MAPPER
              .reader()
              .with(JsonReadFeature.ALLOW_JAVA_COMMENTS)
              .with(JsonReadFeature.ALLOW_TRAILING_COMMA)
              .readTree(text(file, path));
    } catch (JacksonException e) {
      // The parser's own words quote the file, which holds secrets.
      throw file.error(
          e.getLocation() == null ? 1 : e.getLocation().getLineNr(),
          "not valid JSON. Look for a repeated key, a missing comma, or curly quotes or an odd space.");
    }
    JsonNode servers = root.has("mcpServers") ? root.path("mcpServers") : root.path("servers");
    if (!servers.isObject()) {
      throw file.error(1, "expected an object \"mcpServers\".");
    }
    return servers
        .propertyStream()
        .map(entry -> new Entry(entry.getKey(), entry.getValue()))
        .toList();
  }

  static String text(TextFile file, Path path) {
    return file.read(path)
        .orElseThrow(() -> Failure.notFound("file_not_found", "There is no file " + path + "."));
  }
}
