package dev.reeve.resource.oauth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.ClientCredentialsGrant;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenRevocationRequest;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.PrivateKeyJWT;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.token.AccessToken;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.token.Token;
import com.nimbusds.oauth2.sdk.util.JSONObjectUtils;
import dev.reeve.base.failure.Failure;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets tokens from an issuer, and gives them back. */
record TokenEndpoint(Requests requests) {
  /** The issuer will never honour what was sent. */
  static final String REFUSED = "oauth_refused";

  static final String UNKNOWN_CLIENT = "oauth_client_refused";

  private static final Logger log = LoggerFactory.getLogger(TokenEndpoint.class);
  private static final Duration MARGIN = Duration.ofSeconds(30);
  private static final Duration LONGEST_LIFE = Duration.ofDays(3650);
  private static final Map<String, JWSAlgorithm> ALGORITHMS =
      Map.of("EC", JWSAlgorithm.ES256, "RSA", JWSAlgorithm.RS256);

  /** The grant that follows {@code before}, whose refresh token stays unless a new one comes. */
  Grant redeem(
      Resource resource, Grant.Terms terms, AuthorizationGrant grant, @Nullable Grant before)
      throws InterruptedException {
    URI endpoint = terms.issuer().tokenEndpoint();
    ClientAuthentication proof = authentication(resource, terms);
    var request =
        proof == null
            ? new TokenRequest.Builder(endpoint, new ClientID(terms.client().id()), grant)
            : new TokenRequest.Builder(endpoint, proof, grant);
    if (grant instanceof ClientCredentialsGrant && !terms.scopes().isEmpty()) {
      request.scope(Scope.parse(terms.scopes()));
    }
    Instant asked = Instant.now();
    Requests.Answer answer =
        requests.post(resource, request.resource(terms.audience()).build().toHTTPRequest());
    var tokens = parse(answer).getTokens();
    AccessToken access = tokens.getAccessToken();
    if (!(access instanceof BearerAccessToken) || !access.getValue().matches("[!-~]+")) {
      throw Discovery.unusable("Its authorization server gave no bearer token.");
    }
    String kept = before == null ? null : before.refreshToken();
    return new Grant(
        terms,
        access.getValue(),
        tokens.getRefreshToken() == null ? kept : tokens.getRefreshToken().getValue(),
        renewAt(asked, access.getLifetime()),
        before == null ? asked : before.signedInAt());
  }

  /** RFC 7009. Returns whether the issuer confirmed it. */
  boolean revoke(Resource resource, Grant grant) throws InterruptedException {
    URI endpoint = grant.terms().issuer().revocationEndpoint();
    if (endpoint == null) {
      return false;
    }
    List<Token> tokens = new ArrayList<>();
    if (grant.refreshToken() != null) {
      tokens.add(new RefreshToken(grant.refreshToken()));
    }
    tokens.add(new BearerAccessToken(grant.accessToken()));
    try {
      List<Integer> statuses = new ArrayList<>();
      for (Token token : tokens) {
        ClientAuthentication proof = authentication(resource, grant.terms());
        var request =
            proof == null
                ? new TokenRevocationRequest(
                    endpoint, new ClientID(grant.terms().client().id()), token)
                : new TokenRevocationRequest(endpoint, proof, token);
        statuses.add(requests.post(resource, request.toHTTPRequest()).status());
      }
      // Many issuers can revoke only the refresh token.
      return statuses.getFirst() / 100 == 2;
    } catch (Failure failure) {
      log.warn("The tokens of {} were not revoked: {}", resource, failure.getMessage());
      return false;
    }
  }

  private static AccessTokenResponse parse(Requests.Answer answer) {
    if (answer.succeeded() && answer.body().has("access_token")) {
      try {
        return AccessTokenResponse.parse(JSONObjectUtils.parse(answer.body().toString()));
      } catch (ParseException _) {
        throw Discovery.unusable("Its authorization server gave a token that cannot be read.");
      }
    }
    String why = "Its authorization server gave no token (" + answer.error() + ").";
    boolean passing =
        answer.status() >= 500
            || answer.status() == 429
            || !answer.body().has("error")
            || List.of("temporarily_unavailable", "server_error").contains(answer.error());
    if (passing) {
      throw Failure.unavailable("oauth_unavailable", why);
    }
    throw Failure.conflict(answer.error().equals("invalid_client") ? UNKNOWN_CLIENT : REFUSED, why);
  }

  private static @Nullable Instant renewAt(Instant asked, long seconds) {
    if (seconds <= 0 || seconds > LONGEST_LIFE.toSeconds()) {
      return null;
    }
    Duration life = Duration.ofSeconds(seconds);
    Duration quarter = life.dividedBy(4);
    return asked.plus(life).minus(quarter.compareTo(MARGIN) < 0 ? quarter : MARGIN);
  }

  private static @Nullable ClientAuthentication authentication(
      Resource resource, Grant.Terms terms) {
    Client client = terms.client();
    var id = new ClientID(client.id());
    if (client.method().equals(Client.SIGNED) && resource.privateKey() != null) {
      return signed(id, URI.create(terms.issuer().id()), resource.privateKey());
    }
    String secret = client.secret() == null ? resource.clientSecret() : client.secret();
    if (secret == null || client.method().equals(Client.PUBLIC)) {
      return null;
    }
    return client.method().equals(Client.POST)
        ? new ClientSecretPost(id, new Secret(secret))
        : new ClientSecretBasic(id, new Secret(secret));
  }

  private static PrivateKeyJWT signed(ClientID id, URI issuer, String pem) {
    for (var algorithm : ALGORITHMS.entrySet()) {
      try {
        byte[] encoded = Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", ""));
        var key =
            KeyFactory.getInstance(algorithm.getKey())
                .generatePrivate(new PKCS8EncodedKeySpec(encoded));
        return new PrivateKeyJWT(id, issuer, algorithm.getValue(), key, null, null);
      } catch (GeneralSecurityException | JOSEException | IllegalArgumentException _) {
        // The key may be of the other kind.
      }
    }
    throw Discovery.unusable("Its private key is not a P-256 or RSA key in PKCS #8 PEM form.");
  }
}
