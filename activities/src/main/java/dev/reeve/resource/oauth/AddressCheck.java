package dev.reeve.resource.oauth;

import dev.reeve.base.failure.Failure;
import dev.reeve.sandbox.Addresses;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Pattern;

/** Keeps a server from turning Reeve, or its user's browser, on the network that Reeve is in. */
record AddressCheck(Resolver resolver) {
  private static final int LAST_PORT = 65_535;

  /** A name without a dot, a number, or one under a suffix that is kept for private use. */
  private static final Pattern LOCAL_NAME =
      Pattern.compile("(?i)([^.]+|.*\\.(localhost|local|internal|home\\.arpa|\\d[^.]*))\\.?");

  /** Looks a name up. */
  interface Resolver {
    InetAddress[] resolve(String host) throws UnknownHostException;
  }

  /** The address that was learnt from {@code server}, if it may be used. */
  URI admit(URI server, String learnt) {
    URI address = parse(learnt);
    boolean secure = "https".equals(address.getScheme());
    if (!(secure || "http".equals(address.getScheme()))
        || address.getHost() == null
        || address.getPort() > LAST_PORT
        || address.getRawUserInfo() != null) {
      throw refusal("an address that is not a plain HTTPS URL");
    }
    List<InetAddress> targets = addressesOf(address);
    String origin = Discovery.origin(address);
    if (targets.stream().anyMatch(InetAddress::isLinkLocalAddress)) {
      throw refusal(origin + ", which is link-local");
    }
    if (secure && mayBePublic(address, targets) && targets.stream().allMatch(Addresses::isPublic)) {
      return address;
    }
    if (mayBePublic(server, addressesOf(server))) {
      throw refusal(origin + ", which is not " + (secure ? "public" : "HTTPS"));
    }
    // A public server can make its name look local, but it cannot then pass a certificate check.
    if (!secure && server.getScheme().equals("https") && !isLoopbackByName(server)) {
      throw refusal(origin + ", which is not HTTPS");
    }
    if (!secure && (targets.isEmpty() || targets.stream().anyMatch(Addresses::isPublic))) {
      throw refusal(origin + ", which is not HTTPS");
    }
    return address;
  }

  /** Its tokens could be read on the way, and its choice of an issuer could be changed. */
  boolean isInTheOpen(URI server) {
    return !server.getScheme().equals("https") && mayBePublic(server, addressesOf(server));
  }

  boolean admits(URI server, String learnt) {
    try {
      var _ = admit(server, learnt);
      return true;
    } catch (Failure _) {
      return false;
    }
  }

  /** Where only a proxy can resolve it, its name is all there is to go by. */
  private static boolean mayBePublic(URI address, List<InetAddress> resolved) {
    return resolved.isEmpty()
        ? !LOCAL_NAME.matcher(address.getHost()).matches()
        : resolved.stream().anyMatch(Addresses::isPublic);
  }

  private static boolean isLoopbackByName(URI server) {
    return server.getHost().matches("localhost|127(\\.\\d+){3}|\\[::1]");
  }

  /** None for a name that only a proxy can resolve. */
  private List<InetAddress> addressesOf(URI address) {
    try {
      return List.of(resolver.resolve(address.getHost()));
    } catch (UnknownHostException _) {
      return List.of();
    }
  }

  private static URI parse(String learnt) {
    try {
      return new URI(learnt);
    } catch (URISyntaxException _) {
      throw refusal("an address that is not a URL");
    }
  }

  private static Failure refusal(String what) {
    return Failure.conflict("oauth_address_refused", "Its sign-in leads to " + what + ".");
  }
}
