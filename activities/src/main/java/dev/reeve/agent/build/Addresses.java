package dev.reeve.agent.build;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.reeve.govern.gate.Registries.Endpoint;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Registries' addresses as people write them, which {@link java.net.URI} would often refuse. */
final class Addresses {
  static final String LOOPBACK = "127.0.0.1";

  private static final int MAX_PORT = 65_535;
  private static final int LONGEST_HOST = 253;
  private static final Pattern WEB =
      Pattern.compile(
          "(?:[a-z]+\\+)?http(s?)://(?:[^/?#\\\\\\s]*@)?([\\w.-]+?)\\.?(?::([1-9]\\d{0,4}))?(?:[/?#].*)?",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  private static final Pattern SSH = Pattern.compile("(git\\+)?ssh://.*|git@[\\w.-]+:.*");

  /** A path may hold an {@code @} too. A password with a bare slash shows by not being a port. */
  private static final Pattern LOGIN =
      Pattern.compile("^((?:[\\w+]+:)?//)?+(?:[^/]*@|[^/:\\[]*:(?!\\d+/).*@)");

  private Addresses() {}

  /** Nothing unless it is HTTP to a plain host name or IPv4 address, fit to show on a card. */
  static Optional<Endpoint> endpoint(String address) {
    Matcher parts = WEB.matcher(address.strip());
    if (!parts.matches()) {
      return Optional.empty();
    }
    String host = parts.group(2).toLowerCase(Locale.ROOT);
    int usual = parts.group(1).isEmpty() ? 80 : 443;
    int port = parts.group(3) == null ? usual : Integer.parseInt(parts.group(3));
    boolean valid =
        port <= MAX_PORT
            && host.length() <= LONGEST_HOST
            && Splitter.on('.').splitToStream(host).allMatch(it -> it.matches("\\w[\\w-]*"));
    return valid
        ? Optional.of(new Endpoint(host.equals("localhost") ? LOOPBACK : host, port))
        : Optional.empty();
  }

  static boolean isSsh(String address) {
    return SSH.matcher(address).matches();
  }

  static String withoutLogin(String address) {
    return LOGIN.matcher(address).replaceFirst("$1").replaceFirst("(?s)\\?(?!}).*", "");
  }

  static List<String> words(String text) {
    return Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(text);
  }

  static String show(Endpoint endpoint) {
    return endpoint.host() + ":" + endpoint.port();
  }
}
