package dev.reeve.resource.oauth;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.secret.SecretDocuments;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stored tokens. Those of a server whose address has changed count for nothing. */
record Grants(SecretDocuments store, TokenEndpoint endpoint) {
  private static final Logger log = LoggerFactory.getLogger(Grants.class);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** Also that of the lock which every change is made under. */
  static String nameOf(String server) {
    return "oauth.tokens." + server;
  }

  /** From memory, so another process's change may not show yet. */
  Optional<Grant> recent(Resource resource) {
    return store
        .recent(nameOf(resource.name()), Grant.class)
        .filter(grant -> fits(grant, resource));
  }

  Optional<Grant> read(Resource resource) {
    return store.read(nameOf(resource.name()), Grant.class).filter(grant -> fits(grant, resource));
  }

  Grant save(Resource resource, Grant grant) throws InterruptedException {
    try {
      store.write(nameOf(resource.name()), grant);
      return grant;
    } catch (RuntimeException e) {
      throw revoked(resource, grant, e);
    }
  }

  /** Returns what is stored afterwards, which may be from a later sign-in or sign-out. */
  Optional<Grant> replace(Resource resource, Grant before, Grant next) throws InterruptedException {
    try {
      return store
          .replace(nameOf(resource.name()), Grant.class, Grant::accessToken, before, next, PATIENCE)
          .filter(grant -> fits(grant, resource));
    } catch (RuntimeException e) {
      throw revoked(resource, next, e);
    }
  }

  void remove(String server) {
    store.remove(nameOf(server));
  }

  /** Tokens that cannot be stored could never be revoked later, so they are revoked now. */
  private Failure revoked(Resource resource, Grant grant, RuntimeException why)
      throws InterruptedException {
    String cause = why instanceof Failure ? why.getMessage() : "The database refused them.";
    String fate = endpoint.revoke(resource, grant) ? "so they were revoked" : "nor revoked";
    log.warn("The tokens of {} could not be stored, {}. {}", resource, fate, cause);
    return Failure.unavailable(
        "oauth_not_stored", "Its tokens could not be stored, %s. %s".formatted(fate, cause));
  }

  private static boolean fits(Grant grant, Resource resource) {
    return grant.terms().server().equals(resource.address());
  }
}
