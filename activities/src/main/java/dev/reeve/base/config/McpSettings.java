package dev.reeve.base.config;

import static java.util.Collections.unmodifiableMap;

import com.google.common.collect.ObjectArrays;
import dev.reeve.base.config.YamlValue.Fields;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the settings of MCP servers. */
final class McpSettings {
  static final String NAME_RULE =
      "a name is up to 32 letters and digits, with - or a single _ between.";

  /** Two underscores in a row would make {@code mcp__server__tool} ambiguous. */
  static final Pattern NAME =
      Pattern.compile("(?!.*__)[A-Za-z0-9]([A-Za-z0-9_-]{0,30}[A-Za-z0-9])?");

  private static final Pattern HOST =
      Pattern.compile("((\\*\\.)?[\\w-]+(\\.[\\w-]+)*|\\[[\\p{XDigit}:]+])(:\\d{1,5})?");
  private static final String[] COMMON = {"timeout", "elicitation", "stored"};
  private static final String[] REMOTE = {"url", "token-env", "headers", "oauth"};
  private static final String[] LOCAL = {
    "command", "args", "env", "network", "read-only", "writable"
  };

  private McpSettings() {}

  static Map<String, McpServer> section(YamlValue section) {
    Map<String, McpServer> servers = new LinkedHashMap<>();
    section.entries().forEach((name, entry) -> servers.put(name, server(name, entry)));
    return unmodifiableMap(servers);
  }

  static McpServer server(String name, YamlValue entry) {
    if (!NAME.matcher(name).matches()) {
      throw entry.error(NAME_RULE);
    }
    boolean local = entry.entries().containsKey("command");
    Fields server = entry.fields(ObjectArrays.concat(local ? LOCAL : REMOTE, COMMON, String.class));
    Fields oauth =
        server
            .section("oauth")
            .fields(
                "grant",
                "client-id",
                "client-secret-env",
                "private-key-env",
                "client-metadata-url",
                "redirect-uri",
                "issuer",
                "scopes");
    return new McpServer(
        name,
        local ? local(server) : remote(server, oauth),
        server.get("timeout").map(YamlValue::duration).orElse(Duration.ofMinutes(5)),
        server
            .get("elicitation")
            .map(value -> value.choice(McpServer.Elicitation.class))
            .orElse(McpServer.Elicitation.NONE),
        new McpServer.Values(
            texts(server.section("args")),
            named(server.section("env")),
            named(server.section("headers")),
            null,
            variable(oauth, "client-secret-env"),
            variable(oauth, "private-key-env")),
        server.get("stored").map(YamlValue::text).orElse(null));
  }

  private static McpServer.Remote remote(Fields server, Fields oauth) {
    McpServer.Grant grant =
        oauth
            .get("grant")
            .map(value -> value.choice(McpServer.Grant.class))
            .orElse(McpServer.Grant.AUTHORIZATION_CODE);
    return new McpServer.Remote(
        Endpoints.httpUrl(server.require("url")),
        server.get("token-env").map(Endpoints::variableName).orElse(null),
        new McpServer.OAuth(
            grant,
            grant == McpServer.Grant.CLIENT_CREDENTIALS
                ? oauth.require("client-id").text()
                : oauth.get("client-id").map(YamlValue::text).orElse(null),
            oauth.get("client-metadata-url").map(McpSettings::documentUrl).orElse(null),
            oauth.get("redirect-uri").map(Endpoints::httpUrl).orElse(null),
            oauth.get("issuer").map(value -> Endpoints.httpUrl(value).toString()).orElse(null),
            texts(oauth.section("scopes"))));
  }

  private static URI documentUrl(YamlValue value) {
    var url = Endpoints.httpUrl(value);
    if (!url.getScheme().equals("https") || url.getRawPath().length() < 2) {
      throw value.error("expected an https:// URL with a path.");
    }
    return url;
  }

  private static McpServer.Local local(Fields server) {
    return new McpServer.Local(
        server.require("command").text(),
        server.section("network").items().stream().map(McpSettings::host).toList(),
        ConfigFile.absolutePaths(server.section("read-only")),
        ConfigFile.absolutePaths(server.section("writable")));
  }

  private static String host(YamlValue value) {
    if (!HOST.matcher(value.text()).matches()) {
      throw value.error("expected a host, such as example.com or *.example.com:443.");
    }
    return value.text();
  }

  private static List<String> texts(YamlValue list) {
    return list.items().stream().map(YamlValue::text).toList();
  }

  private static Map<String, String> named(YamlValue section) {
    Map<String, String> texts = new LinkedHashMap<>();
    section.entries().forEach((name, value) -> texts.put(name, value.text()));
    return unmodifiableMap(texts);
  }

  private static @Nullable String variable(Fields fields, String key) {
    return fields.get(key).map(value -> "${" + Endpoints.variableName(value) + "}").orElse(null);
  }
}
