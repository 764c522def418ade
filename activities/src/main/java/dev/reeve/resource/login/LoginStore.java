package dev.reeve.resource.login;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.lease.Leases;
import dev.reeve.record.secret.SecretDocuments;
import dev.reeve.resource.login.Logins.Logout.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jooq.exception.DataAccessException;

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
  private final Map<Issuer, Future<Grant>> refreshes = new ConcurrentHashMap<>();

  LoginStore(SecretDocuments secrets, Leases leases, TokenServer server) {
    this.secrets = secrets;
    this.leases = leases;
    this.server = server;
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

  /**
   * The grant that follows one which is of no more use. The refresh has a thread of its own, since
   * stopping a turn in the middle of it would lose the only refresh token.
   */
  Grant replacing(Issuer issuer, Grant stale) throws InterruptedException {
    Future<Grant> refresh =
        refreshes.compute(
            issuer,
            (_, running) -> {
              if (running != null && !running.isDone()) {
                return running;
              }
              var task = new FutureTask<>(() -> refresh(issuer, stale));
              Thread.ofVirtual().name("login-refresh").start(task);
              return task;
            });
    try {
      return refresh.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw new IllegalStateException(e);
    }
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

  private Grant refresh(Issuer issuer, Grant stale) throws InterruptedException {
    try (var lease = leases.acquire(issuer.key())) {
      Grant stored = alive(issuer, find(issuer));
      if (!stored.accessToken().equals(stale.accessToken())) {
        return stored;
      }
      Grant next = server.refresh(issuer, stored);
      // A refusal after a lapse may only mean that another process has used the token.
      if (lease.isHeld() || !next.dead()) {
        keep(issuer, stored, next);
      }
      return alive(issuer, find(issuer));
    }
  }

  /** The old token is spent by now, so the new one waits out an outage of PostgreSQL. */
  private void keep(Issuer issuer, Grant replaced, Grant next) throws InterruptedException {
    Instant deadline = Instant.now().plus(STORE_PATIENCE);
    while (true) {
      try {
        // If the lease has lapsed, someone may have logged out or in since.
        if (find(issuer)
            .filter(it -> it.accessToken().equals(replaced.accessToken()))
            .isPresent()) {
          secrets.write(issuer.key(), next);
        }
        return;
      } catch (DataAccessException e) {
        if (Instant.now().isAfter(deadline)) {
          throw e;
        }
        Thread.sleep(Duration.ofSeconds(1));
      }
    }
  }

  private static Grant alive(Issuer issuer, Optional<Grant> stored) {
    Grant grant = stored.orElseThrow(() -> issuer.notLoggedIn("is gone"));
    if (grant.dead()) {
      throw issuer.notLoggedIn("has expired or been revoked");
    }
    return grant;
  }
}
