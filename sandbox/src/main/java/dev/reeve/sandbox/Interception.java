package dev.reeve.sandbox;

import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** What the proxy needs in order to add secrets to the requests for one host. */
public record Interception(List<Credential> credentials, Supplier<Tls> tls) {
  /**
   * One secret.
   *
   * @param value asked for at each request, so it may change while a connection lasts
   * @param inClear whether it may go without TLS to a host that is not on loopback
   */
  public record Credential(String placeholder, Supplier<String> value, boolean inClear) {}

  /** Thrown for a value that cannot be had. The request is refused, and the jail is told why. */
  public static final class Withheld extends RuntimeException {
    public Withheld(String reason) {
      super(reason);
    }
  }

  /**
   * The two sides of TLS.
   *
   * @param authority vouches for the proxy to the jail
   * @param upstream decides which real hosts are believed
   */
  public record Tls(Authority authority, SSLContext upstream) {}
}
