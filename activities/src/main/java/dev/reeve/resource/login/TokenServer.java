package dev.reeve.resource.login;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.base.http.Reply;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import tools.jackson.core.JacksonException;

/** The issuers' token endpoints, spoken to as their CLIs do. No error quotes a reply. */
final class TokenServer {
  private static final Http.Limits LIMITS =
      new Http.Limits(Duration.ofSeconds(30), Duration.ofSeconds(30), 1 << 20);

  private final Http http;
  private final Map<String, String> environment;

  TokenServer(Http http, Map<String, String> environment) {
    this.http = http;
    this.environment = environment;
  }

  /**
   * The next grant, or a dead one if the issuer will give no more.
   *
   * @throws Failure {@code login_unavailable}, if a later try may work
   */
  Grant refresh(Issuer issuer, Grant grant) throws InterruptedException {
    var body =
        Map.of(
            "grant_type", "refresh_token",
            "refresh_token", grant.refreshToken(),
            "client_id", issuer.clientId());
    try {
      return http.send(
          post(issuer.tokenUrl(environment), body), LIMITS, reply -> read(reply, grant));
    } catch (HttpFailure e) {
      throw Failure.unavailable(
          "login_unavailable",
          "Reeve could not refresh its %s login at %s: %s."
              .formatted(
                  issuer.cli().title(), issuer.tokenUrl(environment).getHost(), e.getMessage()));
    }
  }

  /** Says whether the issuer confirmed it. */
  boolean revoke(Issuer issuer, Grant grant) throws InterruptedException {
    var body =
        Map.of(
            "token", grant.refreshToken(),
            "token_type_hint", "refresh_token",
            "client_id", issuer.clientId());
    try {
      return http.send(post(issuer.revocationUrl(environment), body), LIMITS, Reply::succeeded);
    } catch (HttpFailure _) {
      return false;
    }
  }

  private static Grant read(Reply reply, Grant grant) throws IOException {
    // A 403, or a page, comes from a firewall in front of the issuer.
    if ((reply.status() == 400 || reply.status() == 401) && !reply.hasType("text/html")) {
      return grant.refused();
    }
    if (!reply.succeeded()) {
      throw new IOException("HTTP " + reply.status());
    }
    try {
      return grant
          .refreshedBy(Json.MAPPER.readTree(reply.text()), Instant.now())
          .orElseThrow(() -> new IOException("its reply holds no token"));
    } catch (JacksonException _) {
      throw new IOException("its reply is not JSON");
    }
  }

  private static JsonRequest post(URI url, Map<String, String> body) {
    return new JsonRequest(url, Map.of(), json -> json.writePOJO(body));
  }
}
