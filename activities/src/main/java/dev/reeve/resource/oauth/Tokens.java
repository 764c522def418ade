package dev.reeve.resource.oauth;

import com.nimbusds.oauth2.sdk.ClientCredentialsGrant;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.lease.Lease;
import dev.reeve.base.lease.Locks;
import dev.reeve.record.approval.Approval;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each server's access token good. An issuer may kill a grant whose refresh token is used
 * twice, so every change is made under the server's lock, from what is stored then.
 */
public final class Tokens {
  /** The code of the failure after which only a person can get a token. */
  public static final String CONSENT_NEEDED = "oauth_consent_needed";

  /** The code of the failure for a server that has no OAuth. */
  public static final String NOT_OFFERED = Discovery.NO_OAUTH;

  private static final Logger log = LoggerFactory.getLogger(Tokens.class);

  /** After a failed renewal. Only a token that the server refuses is renewed meanwhile. */
  private static final Duration PAUSE = Duration.ofSeconds(30);

  private final Map<String, Instant> pausedUntil = new ConcurrentHashMap<>();
  private final Grants grants;
  private final Discovery discovery;
  private final Clients clients;
  private final Challenges challenges;
  private final ConsentCards cards;

  Tokens(OAuth.Parts parts, ConsentCards cards) {
    grants = parts.grants();
    discovery = parts.discovery();
    clients = parts.clients();
    challenges = parts.challenges();
    this.cards = cards;
  }

  /** The token to send, if there is one. */
  public Optional<String> current(Resource resource) throws InterruptedException {
    Optional<Grant> held = grants.recent(resource);
    if (held.filter(grant -> grant.isDue() && isRenewable(resource, grant)).isPresent()
        && Instant.now().isAfter(pausedUntil.getOrDefault(resource.name(), Instant.MIN))) {
      try {
        held = locked(resource, lease -> renewedIfDue(resource, lease));
      } catch (Failure failure) {
        // It may have a little life left, and a refusal of it will say what is wrong.
        pausedUntil.put(resource.name(), Instant.now().plus(PAUSE));
        log.warn("The token of {} was not renewed. {}", resource, failure.getMessage());
      }
    }
    return held.map(Grant::accessToken);
  }

  /**
   * A token to try in place of one that was refused.
   *
   * @param mayRenew false once a new token has been refused as well
   * @throws Failure {@link #CONSENT_NEEDED}, or another that says why there is none
   */
  public String after(
      Resource resource, @Nullable String refused, Challenge challenge, boolean mayRenew)
      throws InterruptedException {
    return locked(resource, lease -> replace(resource, refused, challenge, mayRenew, lease))
        .accessToken();
  }

  /** Asks for what the server demands and all that was asked before, or else for what it lists. */
  static List<String> scopes(
      Resource resource, Authority authority, Challenge challenge, Optional<Grant> held) {
    Set<String> scopes = new LinkedHashSet<>(resource.settings().scopes());
    held.ifPresent(grant -> scopes.addAll(grant.terms().scopes()));
    scopes.addAll(challenge.scopes());
    return scopes.isEmpty() ? authority.resourceScopes() : List.copyOf(scopes);
  }

  private Optional<Grant> renewedIfDue(Resource resource, Lease lease) throws InterruptedException {
    Optional<Grant> held = grants.read(resource);
    return held.filter(Grant::isDue).isEmpty()
        ? held
        : renew(resource, held.get(), lease).or(() -> held);
  }

  private Grant replace(
      Resource resource,
      @Nullable String refused,
      Challenge challenge,
      boolean mayRenew,
      Lease lease)
      throws InterruptedException {
    Optional<Grant> held = grants.read(resource);
    if (held.isPresent()) {
      Grant grant = held.get();
      if (!grant.accessToken().equals(refused)) {
        return grant;
      }
      if (challenge.wantsMoreScope() && grant.terms().scopes().containsAll(challenge.scopes())) {
        throw Failure.conflict(
            "oauth_scope_refused", "It wants more than its authorization server grants.");
      }
      Optional<Grant> renewed =
          mayRenew && !challenge.wantsMoreScope()
              ? renew(resource, grant, lease)
              : Optional.empty();
      if (renewed.isPresent()) {
        return renewed.get();
      }
    }
    String metadataUrl =
        challenge.metadataUrl() == null
            ? held.map(grant -> grant.terms().metadataUrl()).orElse(null)
            : challenge.metadataUrl();
    Authority authority = discovery.find(resource, metadataUrl);
    Client client = clients.at(resource, authority);
    if (resource.needsPerson()) {
      if (cards.isLatest(resource.name(), Approval.Status.DENIED)) {
        // The scopes that a person refused must not ride along with the next sign-in.
        challenges.clear(resource.name());
      }
      challenges.add(resource.name(), challenge.scopes(), metadataUrl);
      throw Failure.conflict(
          CONSENT_NEEDED, "Sign in with: reeve mcp login %s".formatted(resource.name()));
    }
    if (!mayRenew && !challenge.wantsMoreScope()) {
      throw Failure.conflict(TokenEndpoint.REFUSED, "It refuses a token that was just issued.");
    }
    var terms =
        new Grant.Terms(
            resource.address(),
            authority.audience(),
            authority.issuer(),
            client,
            scopes(resource, authority, challenge, held),
            metadataUrl);
    return grants.save(
        resource, grants.endpoint().redeem(resource, terms, new ClientCredentialsGrant(), null));
  }

  /** Empty if the grant has ended. An issuer that is merely down ends nothing. */
  private Optional<Grant> renew(Resource resource, Grant grant, Lease lease)
      throws InterruptedException {
    if (!isRenewable(resource, grant)) {
      return Optional.empty();
    }
    var proof =
        resource.needsPerson()
            ? new RefreshTokenGrant(new RefreshToken(grant.refreshToken()))
            : new ClientCredentialsGrant();
    Grant next;
    try {
      next = grants.endpoint().redeem(resource, grant.terms(), proof, grant);
    } catch (Failure failure) {
      boolean unknownClient = failure.code().equals(TokenEndpoint.UNKNOWN_CLIENT);
      // A pre-registered client's secret may merely be set wrong.
      if (unknownClient
          ? resource.settings().clientId() != null
          : !failure.code().equals(TokenEndpoint.REFUSED)) {
        throw failure;
      }
      if (!lease.isHeld()) {
        // The refusal may only mean that another process has used the refresh token.
        throw Failure.unavailable("oauth_unavailable", "Its renewal was held up. Try again.");
      }
      if (unknownClient) {
        clients.forget(resource, grant.terms().issuer().id());
      }
      // Its terms stay, so that the next sign-in asks for no less.
      var spent = new Grant(grant.terms(), grant.accessToken(), null, null, grant.signedInAt());
      var _ = grants.replace(resource, grant, spent);
      return Optional.empty();
    }
    return grants.replace(resource, grant, next);
  }

  private static boolean isRenewable(Resource resource, Grant grant) {
    return grant.refreshToken() != null || !resource.needsPerson();
  }

  private <T> T locked(Resource resource, Locks.Work<T> work) throws InterruptedException {
    return clients.locks().renewing(Grants.nameOf(resource.name()), work);
  }
}
