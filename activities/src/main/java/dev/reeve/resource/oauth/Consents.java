package dev.reeve.resource.oauth;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.lease.Locks;
import dev.reeve.record.approval.Approval;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A person's part in OAuth: following a link, whenever they come to it, and signing out. */
public final class Consents {
  private static final String OFFLINE_ACCESS = "offline_access";

  private final Function<String, Resource> resources;
  private final OAuth.Parts parts;
  private final Attempts attempts;
  private final ConsentCards cards;

  Consents(
      Function<String, Resource> resources,
      OAuth.Parts parts,
      Attempts attempts,
      ConsentCards cards) {
    this.resources = resources;
    this.parts = parts;
    this.attempts = attempts;
    this.cards = cards;
  }

  /** Whether the text is for {@link #complete}, and so for no agent. */
  public static boolean isCallback(String text) {
    return Callback.isIn(text);
  }

  /** A new link for a pending card. It works once, within 15 minutes. */
  public URI link(String approvalId, String by) throws InterruptedException {
    return linkTo(serverOf(approvalId), by);
  }

  /** The server that a pending card is for. */
  public String serverOf(String approvalId) {
    return cards.serverOfPending(approvalId);
  }

  /** A new link for a server, whether or not a turn waits for it. */
  public URI linkTo(String server, String by) throws InterruptedException {
    Resource resource = resources.apply(server);
    if (!resource.needsPerson()) {
      throw Failure.conflict("no_sign_in", server + " uses client credentials, and no sign-in.");
    }
    try {
      return begin(resource, by);
    } catch (Failure failure) {
      throw about(server, failure);
    }
  }

  /**
   * Finishes a sign-in from the address that it ended at, and returns the server's name.
   *
   * @param by null for a browser, which counts as whoever made the link
   */
  public String complete(String address, @Nullable String by) throws InterruptedException {
    Callback callback = Callback.parse(address);
    Attempts.Attempt attempt = attempts.end(callback.state());
    String server = attempt.server();
    // RFC 9207: a code, or an error, from another issuer goes no further.
    if (callback.issuer() == null
        ? attempt.issuerNamesItself()
        : !callback.issuer().equals(attempt.terms().issuer().id())) {
      throw Failure.invalid(
          "oauth_wrong_issuer",
          "That address does not name the authorization server of " + server + ". Get a new link.");
    }
    if (callback.error() != null) {
      String code = callback.error().matches("[a-z_]{1,40}") ? callback.error() : "an error";
      throw Failure.conflict(
          "oauth_not_granted", "The sign-in to %s ended with %s.".formatted(server, code));
    }
    Resource resource = resources.apply(server);
    if (!resource.address().equals(attempt.terms().server())) {
      throw Failure.conflict("oauth_link_expired", server + " has moved. Get a new link.");
    }
    var proof =
        new AuthorizationCodeGrant(
            new AuthorizationCode(callback.code()),
            attempt.redirect(),
            new CodeVerifier(attempt.verifier()));
    try {
      return locked(
          server,
          _ -> redeem(resource, attempt.terms(), proof, requireNonNullElse(by, attempt.by())));
    } catch (Failure failure) {
      throw about(server, failure);
    }
  }

  /** When the tokens in use were first given. */
  public Optional<Instant> signedInAt(Resource resource) {
    return parts.grants().read(resource).map(Grant::signedInAt);
  }

  /** Whether the server has refused what Reeve has. */
  public boolean isAwaited(String server) {
    return parts.challenges().of(server).isPresent();
  }

  /** Deletes the server's tokens, and returns whether its issuer confirmed their revocation. */
  public boolean signOut(String server) throws InterruptedException {
    return locked(
        server,
        _ -> {
          boolean revoked = false;
          try {
            Resource resource = resources.apply(server);
            Optional<Grant> held = parts.grants().read(resource);
            if (held.isPresent()) {
              revoked = parts.grants().endpoint().revoke(resource, held.get());
              parts.clients().forget(resource, held.get().terms().issuer().id());
            } else if (isAwaited(server)) {
              parts.clients().forget(resource, discover(resource, held).issuer().id());
            }
          } catch (Failure _) {
            // What can no longer be read or reached can still be deleted.
          }
          parts.grants().remove(server);
          if (!cards.isLatest(server, Approval.Status.PENDING)) {
            parts.challenges().clear(server);
          }
          return revoked;
        });
  }

  /** Lets go of everything that is kept for a server, and of the turns that wait for it. */
  public void forget(String server, String by) throws InterruptedException {
    var _ = signOut(server);
    parts.clients().unpin(server);
    cards.settle(server, Approval.Status.DENIED, by);
    parts.challenges().clear(server);
  }

  private URI begin(Resource resource, String by) throws InterruptedException {
    Optional<Grant> held = parts.grants().read(resource);
    Authority authority = discover(resource, held);
    if (authority.authorizationEndpoint() == null) {
      throw Discovery.unusable("Its authorization server has no page to sign in on.");
    }
    Challenge challenge = challenge(resource, held);
    List<String> scopes = new ArrayList<>(Tokens.scopes(resource, authority, challenge, held));
    // Alone, it would take the place of the issuer's default scopes.
    if (authority.offersOfflineAccess() && !scopes.isEmpty() && !scopes.contains(OFFLINE_ACCESS)) {
      scopes.add(OFFLINE_ACCESS);
    }
    Client client = parts.clients().at(resource, authority);
    var terms =
        new Grant.Terms(
            resource.address(),
            authority.audience(),
            authority.issuer(),
            client,
            scopes,
            challenge.metadataUrl());
    var verifier = new CodeVerifier();
    URI redirect = parts.clients().redirect(resource);
    String state =
        attempts.begin(
            new Attempts.Attempt(
                resource.name(),
                terms,
                redirect,
                verifier.getValue(),
                authority.namesItself(),
                by));
    var request =
        new AuthorizationRequest.Builder(ResponseType.CODE, new ClientID(client.id()))
            .endpointURI(authority.authorizationEndpoint())
            .redirectionURI(redirect)
            .state(new State(state))
            .codeChallenge(verifier, CodeChallengeMethod.S256)
            .resource(authority.audience())
            .scope(scopes.isEmpty() ? null : Scope.parse(scopes));
    if (scopes.contains(OFFLINE_ACCESS)) {
      // OpenID Connect ignores that scope without this.
      request.customParameter("prompt", "consent");
    }
    return request.build().toURI();
  }

  private String redeem(
      Resource resource, Grant.Terms terms, AuthorizationCodeGrant proof, String by)
      throws InterruptedException {
    Grant grant;
    try {
      grant = parts.grants().endpoint().redeem(resource, terms, proof, null);
    } catch (Failure failure) {
      if (failure.code().equals(TokenEndpoint.UNKNOWN_CLIENT)) {
        parts.clients().forget(resource, terms.issuer().id());
      }
      throw failure;
    }
    var _ = parts.grants().save(resource, grant);
    // A turn may have come to need more since the link was made. Its card stays.
    List<String> wanted = challenge(resource, Optional.empty()).scopes();
    if (terms.scopes().containsAll(wanted)) {
      // In this order, a sweep finishes what a crash between them leaves.
      parts.challenges().clear(resource.name());
      cards.settle(resource.name(), Approval.Status.APPROVED, by);
    }
    return resource.name();
  }

  private Authority discover(Resource resource, Optional<Grant> held) throws InterruptedException {
    return parts.discovery().find(resource, challenge(resource, held).metadataUrl());
  }

  private Challenge challenge(Resource resource, Optional<Grant> held) {
    return parts
        .challenges()
        .of(resource.name())
        .or(() -> held.map(grant -> new Challenge(false, List.of(), grant.terms().metadataUrl())))
        .orElse(Challenge.NONE);
  }

  private <T> T locked(String server, Locks.Work<T> work) throws InterruptedException {
    return parts.clients().locks().holding(Grants.nameOf(server), work);
  }

  private static Failure about(String server, Failure failure) {
    return new Failure(
        failure.kind(),
        failure.code(),
        "Reeve cannot sign in to %s. %s".formatted(server, failure.getMessage()),
        failure);
  }
}
