package dev.reeve.resource.login;

import static java.util.Objects.requireNonNull;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which runtimes a login pays for. An empty file in the home marks each login, so that this is
 * known with no server running and at the cost of no query.
 */
public final class Subscriptions {
  private final Path marks;
  private final Map<String, String> environment;
  private volatile @Nullable Supplier<LoginStore> store;

  public Subscriptions(Path marks, Map<String, String> environment) {
    this.marks = marks;
    this.environment = environment;
  }

  /** The login that pays for the runtime. */
  public Optional<Subscription> find(RuntimeChain.Link runtime, Config.Provider provider) {
    return issuerFor(runtime, provider)
        .filter(this::isMarked)
        .map(issuer ->
            new Subscription(
                issuer,
                isAtVendor(issuer, provider) ? issuer.backend() : provider.baseUrl(),
                () -> requireNonNull(store, "Tokens need the secret store").get()));
  }

  /** Whether a login would pay for the runtime, if there were one. */
  public boolean couldPay(RuntimeChain.Link runtime, Config.Provider provider) {
    return issuerFor(runtime, provider).isPresent();
  }

  /**
   * A login serves only its vendor's CLI, and goes to no gateway that the provider was moved to.
   */
  private Optional<Issuer> issuerFor(RuntimeChain.Link runtime, Config.Provider provider) {
    return Issuer.of(runtime.harness())
        .filter(issuer -> issuer.provider().equals(provider.name()))
        // The vendor's API takes the vendor's tokens, and any other takes those of a stand-in.
        .filter(issuer -> isAtVendor(issuer, provider) == issuer.standIn(environment).isEmpty());
  }

  private static boolean isAtVendor(Issuer issuer, Config.Provider provider) {
    return issuer.apiHost().equals(provider.baseUrl().getHost());
  }

  void drawOn(Supplier<LoginStore> tokens) {
    store = tokens;
  }

  boolean isMarked(Issuer issuer) {
    return Files.exists(marks.resolve(issuer.label()));
  }

  void mark(Issuer issuer, boolean loggedIn) {
    try {
      if (loggedIn) {
        Files.write(Files.createDirectories(marks).resolve(issuer.label()), new byte[0]);
      } else {
        Files.deleteIfExists(marks.resolve(issuer.label()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
