package dev.reeve.sandbox;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host in lower case, without brackets or a final dot, and a port. */
record Endpoint(String host, int port) {
  static final List<String> LOOPBACK_NAMES = List.of("localhost", "127.0.0.1", "::1");

  private static final int MAX_PORT = 65535;
  private static final Pattern AUTHORITY =
      Pattern.compile(
          "(?:\\[([0-9a-f.]*:[0-9a-f:.]{1,44})]|([a-z0-9_*][a-z0-9_.-]{0,252}?)\\.?)(?::([1-9]\\d{0,4}))?");

  static Optional<Endpoint> parse(String authority, int defaultPort) {
    Matcher parts = AUTHORITY.matcher(authority.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      return Optional.empty();
    }
    String host = parts.group(1) == null ? parts.group(2) : parts.group(1);
    int port = parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
    return port > MAX_PORT || host.endsWith(".")
        ? Optional.empty()
        : Optional.of(new Endpoint(host, port));
  }

  boolean isLoopbackName() {
    return LOOPBACK_NAMES.contains(host);
  }

  /** As in a URL, or a Host header. */
  String authority(int usualPort) {
    return (host.contains(":") ? "[" + host + "]" : host) + (port == usualPort ? "" : ":" + port);
  }

  @Override
  public String toString() {
    return authority(-1);
  }
}
