package dev.reeve.resource.oauth;

import static dev.reeve.resource.oauth.Requests.text;

import com.nimbusds.oauth2.sdk.GrantType;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.client.ClientMetadata;
import com.nimbusds.oauth2.sdk.client.ClientRegistrationRequest;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.lease.Locks;
import dev.reeve.record.secret.SecretDocuments;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds Reeve's client at an issuer: a pre-registered one, a metadata document, or RFC 7591. */
record Clients(Requests requests, SecretDocuments store, Locks locks, URI usualRedirect) {
  private record Pin(String issuer, String client) {}

  URI redirect(Resource resource) {
    URI set = resource.settings().redirectUri();
    return set == null ? usualRedirect : set;
  }

  Client at(Resource resource, Authority authority) throws InterruptedException {
    String id = resource.settings().clientId();
    if (id != null) {
      pin(resource, new Pin(authority.issuer().id(), id));
      return new Client(id, method(resource, authority), null, 0);
    }
    URI document = resource.settings().clientMetadataUrl();
    if (document != null && authority.takesMetadataDocuments()) {
      String method = resource.privateKey() == null ? Client.PUBLIC : Client.SIGNED;
      return new Client(document.toString(), method, null, 0);
    }
    URI endpoint = authority.registrationEndpoint();
    if (endpoint == null) {
      throw Failure.conflict(
          "oauth_client_needed",
          "Its authorization server registers no clients. Create one there with the redirect URI %s, and set its client id."
              .formatted(redirect(resource)));
    }
    String name = nameOf(resource, authority.issuer().id());
    return locks.holding(
        name,
        _ -> {
          Optional<Client> known = store.read(name, Client.class).filter(Clients::isCurrent);
          if (known.isPresent()) {
            return known.get();
          }
          Client client = register(resource, authority, endpoint);
          store.write(name, client);
          return client;
        });
  }

  /** The next sign-in registers anew. Tokens keep the client that they were given to. */
  void forget(Resource resource, String issuer) {
    store.remove(nameOf(resource, issuer));
  }

  void unpin(String server) {
    store.remove(pinOf(server));
  }

  /** A server that names a new issuer must not be handed the secret that another one gave. */
  private void pin(Resource resource, Pin now) {
    Optional<Pin> before = store.read(pinOf(resource.name()), Pin.class);
    if (before.filter(now::equals).isPresent()) {
      return;
    }
    if (resource.settings().issuer() == null
        && before.filter(pin -> pin.client().equals(now.client())).isPresent()) {
      throw Discovery.unusable(
          "Its client id belongs to %s, but it now names %s. If that is right, set its issuer."
              .formatted(before.orElseThrow().issuer(), now.issuer()));
    }
    store.write(pinOf(resource.name()), now);
  }

  private Client register(Resource resource, Authority authority, URI endpoint)
      throws InterruptedException {
    URI redirect = redirect(resource);
    String method = offered(authority, Client.BASIC, Client.POST, Client.PUBLIC);
    var metadata = new ClientMetadata();
    metadata.setName("Reeve");
    metadata.setRedirectionURI(redirect);
    metadata.setGrantTypes(Set.of(GrantType.AUTHORIZATION_CODE, GrantType.REFRESH_TOKEN));
    metadata.setResponseTypes(Set.of(ResponseType.CODE));
    metadata.setTokenEndpointAuthMethod(new ClientAuthenticationMethod(method));
    metadata.setCustomField(
        "application_type", redirect.getScheme().equals("https") ? "web" : "native");
    Requests.Answer answer =
        requests.post(
            resource, new ClientRegistrationRequest(endpoint, metadata, null).toHTTPRequest());
    String id = text(answer.body(), "client_id");
    if (!answer.succeeded() || id.isBlank()) {
      throw Discovery.unusable(
          "Its authorization server did not register Reeve (%s). Create a client there, and set its client id."
              .formatted(answer.error()));
    }
    String secret = text(answer.body(), "client_secret");
    String given = text(answer.body(), "token_endpoint_auth_method");
    return secret.isBlank()
        ? new Client(id, Client.PUBLIC, null, 0)
        : new Client(
            id,
            given.isEmpty() ? method : given,
            secret,
            answer.body().path("client_secret_expires_at").asLong(0));
  }

  private static boolean isCurrent(Client client) {
    return client.secretExpiry() == 0 || client.secretExpiry() > Instant.now().getEpochSecond();
  }

  private static String method(Resource resource, Authority authority) {
    if (resource.privateKey() != null) {
      return Client.SIGNED;
    }
    return resource.clientSecret() == null
        ? Client.PUBLIC
        : offered(authority, Client.BASIC, Client.POST);
  }

  /** An issuer that lists none takes Basic. */
  private static String offered(Authority authority, String... methods) {
    return Stream.of(methods)
        .filter(authority.authMethods()::contains)
        .findFirst()
        .orElse(Client.BASIC);
  }

  private String nameOf(Resource resource, String issuer) {
    List<String> identity = List.of(issuer, redirect(resource).toString());
    return "oauth.client." + Digests.of(String.join(" ", identity)).substring(0, 24);
  }

  private static String pinOf(String server) {
    return "oauth.issuer." + server;
  }
}
