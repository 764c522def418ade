package dev.reeve.resource.login;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.lease.Lease;
import dev.reeve.base.lease.Leases;
import dev.reeve.base.lease.Locks;
import dev.reeve.record.secret.SecretDocuments;
import dev.reeve.resource.login.Logins.Logout.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The stored logins. A refresh token works once, so each change is made under a lease, from what
 * the store holds then.
 */
final class LoginStore {
  /** Early enough that a brief outage of the issuer costs no call. */
  private static final Duration MARGIN = Duration.ofMinutes(5);

  private static final Duration STORE_PATIENCE = Duration.ofMinutes(10);

  private final SecretDocuments secrets;
  private final Leases leases;
  private final TokenServer server;
  private final Locks locks;

  LoginStore(SecretDocuments secrets, Leases leases, TokenServer server) {
    this.secrets = secrets;
    this.leases = leases;
    this.server = server;
    locks = new Locks(leases);
  }

  Optional<Grant> find(Issuer issuer) {
    return secrets.read(issuer.key(), Grant.class);
  }

  /** A grant that can be used now. */
  Grant current(Issuer issuer) throws InterruptedException {
    Grant grant = secrets.recent(issuer.key(), Grant.class).filter(it -> !it.dead()).orElse(null);
    if (grant == null) {
      // Another process may have logged in a moment ago.
      grant = alive(issuer, find(issuer));
    }
    if (grant.lastsUntil(Instant.now().plus(MARGIN))) {
      return grant;
    }
    try {
      return replacing(issuer, grant);
    } catch (Failure failure) {
      if (failure.kind() == Failure.Kind.UNAVAILABLE && grant.lastsUntil(Instant.now())) {
        return grant;
      }
      throw failure;
    }
  }

  /** The grant that follows one which is of no more use. */
  Grant replacing(Issuer issuer, Grant stale) throws InterruptedException {
    return locks.renewing(issuer.key(), lease -> refresh(issuer, stale, lease));
  }

  void put(Issuer issuer, Grant grant) throws InterruptedException {
    try (var _ = leases.acquire(issuer.key())) {
      secrets.write(issuer.key(), grant);
    }
  }

  Outcome revoke(Issuer issuer) throws InterruptedException {
    Optional<Grant> grant;
    try (var _ = leases.acquire(issuer.key())) {
      try {
        grant = find(issuer);
        if (grant.isEmpty()) {
          return Outcome.NONE;
        }
      } catch (Failure _) {
        // Its key is lost, and it is removed all the same.
        grant = Optional.empty();
      }
      secrets.remove(issuer.key());
    }
    return grant.isPresent() && (grant.get().dead() || server.revoke(issuer, grant.get()))
        ? Outcome.REVOKED
        : Outcome.FORGOTTEN;
  }

  private Grant refresh(Issuer issuer, Grant stale, Lease lease) throws InterruptedException {
    Grant stored = alive(issuer, find(issuer));
    if (!stored.accessToken().equals(stale.accessToken())) {
      return stored;
    }
    Grant next = server.refresh(issuer, stored);
    // A refusal after a lapse may only mean that another process has used the token.
    return alive(
        issuer,
        lease.isHeld() || !next.dead()
            ? secrets.replace(
                issuer.key(), Grant.class, Grant::accessToken, stored, next, STORE_PATIENCE)
            : find(issuer));
  }

  private static Grant alive(Issuer issuer, Optional<Grant> stored) {
    Grant grant = stored.orElseThrow(() -> issuer.notLoggedIn("is gone"));
    if (grant.dead()) {
      throw issuer.notLoggedIn("has expired or been revoked");
    }
    return grant;
  }
}
