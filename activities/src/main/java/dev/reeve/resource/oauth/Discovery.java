package dev.reeve.resource.oauth;

import static dev.reeve.resource.oauth.Requests.text;

import dev.reeve.base.failure.Failure;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Finds a server's authorization server, by RFC 9728, then RFC 8414 or OpenID Connect. */
record Discovery(Requests requests) {
  static final String NO_OAUTH = "oauth_not_offered";

  private static final String RESOURCE = "/.well-known/oauth-protected-resource";
  private static final String OAUTH = "/.well-known/oauth-authorization-server";
  private static final String OIDC = "/.well-known/openid-configuration";

  Authority find(Resource resource, @Nullable String metadataUrl) throws InterruptedException {
    String origin = origin(resource.url());
    if (metadataUrl == null && !requests.check().admits(resource.url(), origin)) {
      throw notOffered();
    }
    if (requests.check().isInTheOpen(resource.url())) {
      throw unusable(
          "Reeve sends no token to a public server over plain HTTP. Give it an https:// url.");
    }
    List<String> places =
        metadataUrl == null
            ? List.of(origin + RESOURCE + path(resource.url()), origin + RESOURCE)
            : List.of(metadataUrl);
    JsonNode described = first(resource, places, "resource").orElse(MissingNode.getInstance());
    URI audience = audience(resource, described);
    // Before RFC 9728, a server was its own authorization server.
    String issuer = described.isObject() ? issuer(resource, described) : origin;
    URI at = requests.check().admit(resource.url(), issuer);
    String path = path(at);
    JsonNode metadata =
        first(
                resource,
                List.of(
                    origin(at) + OAUTH + path, origin(at) + OIDC + path, origin(at) + path + OIDC),
                "token_endpoint")
            .orElseThrow(() ->
                described.isObject()
                    ? unusable("Its authorization server publishes no metadata.")
                    : notOffered());
    String claimed = text(metadata, "issuer");
    if (!claimed.replaceFirst("/$", "").equals(issuer.replaceFirst("/$", ""))) {
      throw unusable("Its authorization server's metadata names another issuer.");
    }
    String expected = resource.settings().issuer();
    if (expected != null && !expected.equals(claimed)) {
      throw unusable("Its authorization server is %s, not the issuer that is set.".formatted(at));
    }
    return authority(resource, audience, described, metadata);
  }

  static String origin(URI url) {
    return url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
  }

  static Failure unusable(String why) {
    return Failure.conflict("oauth_unusable", why);
  }

  private static Failure notOffered() {
    return Failure.conflict(NO_OAUTH, "It offers no OAuth sign-in.");
  }

  private Authority authority(
      Resource resource, URI audience, JsonNode described, JsonNode metadata) {
    if (resource.needsPerson()
        && !texts(metadata, "code_challenge_methods_supported").contains("S256")) {
      throw unusable("Its authorization server does not offer PKCE with S256.");
    }
    return new Authority(
        new Authority.Issuer(
            text(metadata, "issuer"),
            requests.check().admit(resource.url(), text(metadata, "token_endpoint")),
            endpoint(resource, metadata, "revocation_endpoint")),
        audience,
        Challenge.scopes(String.join(" ", texts(described, "scopes_supported"))),
        endpoint(resource, metadata, "authorization_endpoint"),
        endpoint(resource, metadata, "registration_endpoint"),
        texts(metadata, "token_endpoint_auth_methods_supported"),
        metadata.path("client_id_metadata_document_supported").asBoolean(false),
        texts(metadata, "scopes_supported").contains("offline_access"),
        metadata.path("authorization_response_iss_parameter_supported").asBoolean(false));
  }

  private @Nullable URI endpoint(Resource resource, JsonNode metadata, String field) {
    String address = text(metadata, field);
    return address.isEmpty() ? null : requests.check().admit(resource.url(), address);
  }

  /** A server that named another would be handed that one's tokens. */
  private static URI audience(Resource resource, JsonNode described) {
    if (!described.isObject()) {
      return URI.create(resource.address());
    }
    try {
      var named = new URI(text(described, "resource"));
      if (named.getHost() != null
          && named.getRawFragment() == null
          && usualOrigin(named).equalsIgnoreCase(usualOrigin(resource.url()))
          && (path(resource.url()) + "/").startsWith(path(named) + "/")) {
        return named;
      }
    } catch (URISyntaxException _) {
      // Refused below, like any other name that is not the server's.
    }
    throw unusable("Its OAuth metadata describes another server.");
  }

  private static String usualOrigin(URI url) {
    return origin(url).replaceFirst("^(https:.*):443$|^(http:.*):80$", "$1$2");
  }

  private static String issuer(Resource resource, JsonNode described) {
    List<String> issuers = texts(described, "authorization_servers");
    if (issuers.isEmpty()) {
      throw unusable("Its OAuth metadata names no authorization server.");
    }
    String preferred = resource.settings().issuer();
    return preferred != null && issuers.contains(preferred) ? preferred : issuers.getFirst();
  }

  /** Many sites answer any path with something, so a document is known by one of its fields. */
  private Optional<JsonNode> first(Resource resource, List<String> places, String field)
      throws InterruptedException {
    for (String place : places.stream().distinct().toList()) {
      Requests.Answer answer = requests.get(resource, place);
      if (answer.succeeded() && answer.body().has(field)) {
        return Optional.of(answer.body());
      }
    }
    return Optional.empty();
  }

  private static String path(URI url) {
    return url.getRawPath().replaceFirst("/$", "");
  }

  private static List<String> texts(JsonNode document, String field) {
    Stream<JsonNode> values = document.path(field).valueStream();
    return values.filter(JsonNode::isString).map(JsonNode::stringValue).toList();
  }
}
