package dev.reeve.resource.login;

import com.google.common.base.Suppliers;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import dev.reeve.base.lease.Leases;
import dev.reeve.record.secret.SecretDocuments;
import dev.reeve.resource.program.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Reeve's own logins to the vendors' subscriptions. Each method may throw {@code unknown_login}.
 */
public final class Logins {
  /**
   * What a sign-in is run with.
   *
   * @param homes under which each CLI gets its throwaway home
   */
  public record Host(Programs programs, Path homes, Map<String, String> environment, Http http) {}

  /** What became of a login. */
  public record Logout(String name, Outcome outcome) {
    /** A login is only forgotten if the vendor did not confirm that it is revoked. */
    public enum Outcome {
      NONE,
      REVOKED,
      FORGOTTEN
    }
  }

  private final Host host;
  private final Subscriptions subscriptions;
  private final Supplier<LoginStore> store;
  private final Map<Issuer, SignIn> signIns = new ConcurrentHashMap<>();

  /** From here on, the subscriptions have tokens. */
  public Logins(Host host, Subscriptions subscriptions, SecretDocuments secrets, Leases leases) {
    this.host = host;
    this.subscriptions = subscriptions;
    store =
        Suppliers.memoize(() ->
            new LoginStore(secrets, leases, new TokenServer(host.http(), host.environment())));
    subscriptions.drawOn(store);
  }

  public List<Login> list() {
    return Arrays.stream(Issuer.values()).map(this::show).toList();
  }

  public Login get(String name) {
    return show(Issuer.named(name));
  }

  /**
   * Starts a sign-in, in place of any that waits. An earlier login serves until it succeeds.
   *
   * @throws Failure {@code harness_missing} or {@code sign_in_failed}
   */
  public Login begin(String name) throws InterruptedException {
    Issuer issuer = Issuer.named(name);
    start(issuer).awaitInstructions();
    return unlessFailed(show(issuer));
  }

  /**
   * Ends a sign-in with the code that the vendor's page showed.
   *
   * @throws Failure {@code no_sign_in}, {@code invalid_code} or {@code sign_in_failed}
   */
  public Login enter(String name, String pasted) throws InterruptedException {
    Issuer issuer = Issuer.named(name);
    SignIn signIn = signIns.get(issuer);
    if (issuer != Issuer.CLAUDE || signIn == null || !signIn.isWaiting()) {
      throw Failure.conflict(
          "no_sign_in", "No sign-in waits for a code. Run `reeve login " + name + "`.");
    }
    String code = pasted.strip();
    if (!code.matches("[!-~&&[^#]]{1,1000}#[!-~&&[^#]]{1,1000}")) {
      throw Failure.invalid(
          "invalid_code", "That is not the whole code. Copy all of it, with the # in its middle.");
    }
    signIn.enter(code);
    return unlessFailed(show(issuer));
  }

  /** Takes in the logins and logouts that were made on other hosts. */
  public void followStore() {
    for (Issuer issuer : Issuer.values()) {
      subscriptions.mark(issuer, store.get().find(issuer).isPresent());
    }
  }

  /** Also ends a sign-in that waits. It does no harm where there is no login. */
  public Logout logOut(String name) throws InterruptedException {
    Issuer issuer = Issuer.named(name);
    cancel(issuer);
    subscriptions.mark(issuer, false);
    return new Logout(name, store.get().revoke(issuer));
  }

  private synchronized SignIn start(Issuer issuer) {
    Path executable = host.programs().require(issuer.cli()).executable();
    cancel(issuer);
    try {
      var signIn =
          new SignIn(
              issuer,
              executable,
              Files.createDirectories(host.homes().resolve(issuer.label())),
              host.environment(),
              grant -> {
                store.get().put(issuer, grant);
                subscriptions.mark(issuer, true);
              });
      signIns.put(issuer, signIn);
      return signIn;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized void cancel(Issuer issuer) {
    Optional.ofNullable(signIns.remove(issuer)).ifPresent(SignIn::cancel);
    // A process that was killed has left its own.
    SignIn.remove(host.homes().resolve(issuer.label()));
  }

  private Login show(Issuer issuer) {
    // Read first: a sign-in is over only once its login is stored.
    Login.Attempt attempt =
        Optional.ofNullable(signIns.get(issuer)).flatMap(SignIn::attempt).orElse(null);
    if (!subscriptions.isMarked(issuer)) {
      return new Login(issuer.label(), Login.Status.NONE, null, null, attempt);
    }
    Optional<Grant> grant = store.get().find(issuer);
    return new Login(
        issuer.label(),
        grant.filter(it -> !it.dead()).isPresent() ? Login.Status.ACTIVE : Login.Status.EXPIRED,
        grant.map(it -> it.owner().email()).orElse(null),
        grant.map(it -> it.owner().plan()).orElse(null),
        attempt);
  }

  private static Login unlessFailed(Login login) {
    if (login.signIn() != null && login.signIn().error() != null) {
      throw Failure.conflict("sign_in_failed", login.signIn().error());
    }
    return login;
  }
}
