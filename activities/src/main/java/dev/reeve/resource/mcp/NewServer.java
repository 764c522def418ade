package dev.reeve.resource.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.base.config.McpServer;
import dev.reeve.base.failure.Failure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server to add, with the settings of reeve.yaml. Its values are taken as they are. */
public record NewServer(
    @Nullable String name,
    @Nullable String url,
    @Nullable Map<String, String> headers,
    @Nullable NewClient oauth,
    @Nullable String command,
    @Nullable List<String> args,
    @Nullable Map<String, String> env,
    @Nullable List<String> network,
    @Nullable List<String> readOnly,
    @Nullable List<String> writable,
    @Nullable String timeout,
    @Nullable String elicitation) {

  /** Its OAuth settings. */
  public record NewClient(
      @Nullable String grant,
      @Nullable String clientId,
      @Nullable String clientSecret,
      @Nullable String privateKey,
      @Nullable String clientMetadataUrl,
      @Nullable String redirectUri,
      @Nullable String issuer,
      @Nullable List<String> scopes) {
    @Override
    public String toString() {
      return "NewClient";
    }
  }

  /** Those that hold no secret, under their keys in reeve.yaml. */
  Map<String, Object> settings() {
    Map<String, Object> settings = new LinkedHashMap<>();
    put(settings, "url", url == null ? null : urlParts()[0]);
    put(settings, "command", command);
    put(settings, "network", network);
    put(settings, "read-only", readOnly);
    put(settings, "writable", writable);
    put(settings, "timeout", timeout);
    put(settings, "elicitation", elicitation);
    if (oauth != null) {
      Map<String, Object> client = new LinkedHashMap<>();
      put(client, "grant", oauth.grant());
      put(client, "client-id", oauth.clientId());
      put(client, "client-metadata-url", oauth.clientMetadataUrl());
      put(client, "redirect-uri", oauth.redirectUri());
      put(client, "issuer", oauth.issuer());
      put(client, "scopes", oauth.scopes());
      settings.put("oauth", client);
    }
    return settings;
  }

  McpServer.Values values() {
    var values =
        new McpServer.Values(
            requireNonNullElse(args, List.of()),
            requireNonNullElse(env, Map.of()),
            requireNonNullElse(headers, Map.of()),
            url == null || urlParts().length < 2 ? null : urlParts()[1],
            oauth == null ? null : oauth.clientSecret(),
            oauth == null ? null : oauth.privateKey());
    if ((url == null) == (command == null)) {
      throw invalid("Give either a url or a command.");
    }
    if (url == null
        ? !values.headers().isEmpty()
        : !(values.args().isEmpty() && values.env().isEmpty())) {
      throw invalid("headers go with a url, and args and env with a command.");
    }
    if (values.query() != null
        && !values.query().matches("([\\w.~!$&'()*+,;=:@/?-]++|%\\p{XDigit}{2})*+")) {
      throw invalid("url: its query holds a character that must be percent-encoded.");
    }
    if (Stream.of(values.args(), values.env().values(), values.headers().values())
        .anyMatch(texts -> texts.stream().anyMatch(Objects::isNull))) {
      throw invalid("args, env and headers hold only texts.");
    }
    return ValueCheck.checked(values);
  }

  /** Spring's debug log prints a request's body. */
  @Override
  public String toString() {
    return "NewServer";
  }

  private String[] urlParts() {
    return requireNonNullElse(url, "").strip().replaceFirst("#.*", "").split("\\?", 2);
  }

  private static void put(Map<String, Object> settings, String key, @Nullable Object value) {
    if (value != null) {
      settings.put(key, value);
    }
  }

  private static Failure invalid(String problem) {
    return Failure.invalid("invalid_request", problem);
  }
}
