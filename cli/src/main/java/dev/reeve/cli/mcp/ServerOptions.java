package dev.reeve.cli.mcp;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.Variables;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** The settings of a new server. A secret can come from a variable, and so stay out of history. */
final class ServerOptions {
  @Option(
      names = {"-H", "--header"},
      paramLabel = "'NAME: VALUE'",
      description = "A header for each request. $${VARIABLE} in it is filled in.")
  private List<String> headers = new ArrayList<>();

  @Option(
      names = {"-e", "--env"},
      paramLabel = "NAME[=VALUE]",
      description = "A variable of a stdio server. Without a value, it has yours.")
  private List<String> variables = new ArrayList<>();

  @Option(names = "--timeout", paramLabel = "TIME", description = "For one call. By default 5m.")
  private @Nullable String timeout;

  @Option(names = "--accept-defaults", description = "Fill in its forms with their defaults.")
  private boolean acceptDefaults;

  @Option(names = "--client-id", paramLabel = "ID", description = "A pre-registered OAuth client.")
  private @Nullable String clientId;

  @Option(
      names = "--client-secret-env",
      paramLabel = "VARIABLE",
      description = "Your variable that holds that client's secret.")
  private @Nullable String clientSecretEnv;

  @Option(names = "--private-key", paramLabel = "FILE", description = "That client's PEM key.")
  private @Nullable Path privateKey;

  @Option(names = "--client-credentials", description = "Get tokens as that client, unattended.")
  private boolean clientCredentials;

  @Option(
      names = "--client-metadata-url",
      paramLabel = "URL",
      description = "A client id metadata document that you host.")
  private @Nullable String clientMetadataUrl;

  @Option(names = "--redirect-uri", paramLabel = "URL", description = "Where a sign-in ends.")
  private @Nullable String redirectUri;

  @Option(names = "--issuer", paramLabel = "URL", description = "The only issuer to accept.")
  private @Nullable String issuer;

  @Option(names = "--scope", paramLabel = "SCOPE", description = "A scope to ask for.")
  private List<String> scopes = new ArrayList<>();

  ObjectNode describe(List<String> target, Map<String, String> environment) {
    ObjectNode server = Json.MAPPER.createObjectNode().put("timeout", timeout);
    if (target.size() == 1 && target.getFirst().contains("://")) {
      server.put("url", Variables.expand(target.getFirst(), environment));
    } else {
      server.put("command", target.getFirst());
      target.stream().skip(1).forEach(server.putArray("args")::add);
    }
    for (String header : headers) {
      String[] parts = header.split(":", 2);
      if (parts.length < 2) {
        throw Failure.invalid("invalid_request", "Write a header as 'Name: value'.");
      }
      server
          .withObjectProperty("headers")
          .put(parts[0].strip(), Variables.expand(parts[1].strip(), environment));
    }
    for (String variable : variables) {
      String[] parts = variable.split("=", 2);
      server
          .withObjectProperty("env")
          .put(parts[0], parts.length == 2 ? parts[1] : valueOf(parts[0], environment));
    }
    if (acceptDefaults) {
      server.put("elicitation", "defaults");
    }
    ObjectNode oauth = oauth(environment).removeNulls();
    return oauth.isEmpty() ? server : server.set("oauth", oauth);
  }

  private ObjectNode oauth(Map<String, String> environment) {
    ObjectNode oauth =
        Json.MAPPER
            .createObjectNode()
            .put("grant", clientCredentials ? "client-credentials" : null)
            .put("clientId", clientId)
            .put(
                "clientSecret",
                clientSecretEnv == null ? null : valueOf(clientSecretEnv, environment))
            .put("clientMetadataUrl", clientMetadataUrl)
            .put("redirectUri", redirectUri)
            .put("issuer", issuer);
    scopes.forEach(scope -> oauth.withArrayProperty("scopes").add(scope));
    if (privateKey != null) {
      oauth.put(
          "privateKey",
          McpJson.text(new TextFile(privateKey.toString(), "invalid_request"), privateKey));
    }
    return oauth;
  }

  /** The error does not repeat the name, which may be the secret itself. */
  private static String valueOf(String variable, Map<String, String> environment) {
    String value = environment.getOrDefault(variable, "");
    if (value.isEmpty()) {
      throw Failure.invalid(
          "missing_key", "A variable that --env or --client-secret-env names is not set.");
    }
    return value;
  }
}
