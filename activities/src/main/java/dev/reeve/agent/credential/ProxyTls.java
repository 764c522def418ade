package dev.reeve.agent.credential;

import com.google.common.base.Suppliers;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.secret.KeyDirectory;
import dev.reeve.sandbox.Authority;
import dev.reeve.sandbox.Interception;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.function.Supplier;

/** The home's certificate authority and the host's trust. Each is loaded when first needed. */
public final class ProxyTls implements Supplier<Interception.Tls> {
  private static final String FILE = "authority.p12";

  private final HostTrust host;
  private final Supplier<Authority> authority;
  private final Supplier<Interception.Tls> both = Suppliers.memoize(this::loadBoth);

  /** The environment is Reeve's own. */
  public ProxyTls(KeyDirectory keys, Map<String, String> environment) {
    host = new HostTrust(environment);
    authority = Suppliers.memoize(() -> loadAuthority(keys));
  }

  @Override
  public Interception.Tls get() {
    return both.get();
  }

  HostTrust host() {
    return host;
  }

  Authority authority() {
    return authority.get();
  }

  private Interception.Tls loadBoth() {
    try {
      return new Interception.Tls(authority(), host.client());
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Could not load the host's certificate authorities", e);
    }
  }

  private static Authority loadAuthority(KeyDirectory keys) {
    Path file = keys.path().resolve(FILE);
    try {
      if (!Files.exists(file)) {
        keys.create(FILE, Authority.generate());
      }
      return new Authority(Files.readAllBytes(file));
    } catch (IOException | GeneralSecurityException e) {
      throw new Failure(
          Failure.Kind.UNAVAILABLE,
          "authority_unusable",
          "%s cannot be used (%s). Delete it, and Reeve makes a new one.".formatted(file, e),
          e);
    }
  }
}
