package dev.reeve.resource.brain;

import dev.reeve.base.failure.Failure;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A host, every host below {@code *.domain}, or {@code *} for all.
 *
 * @param name in lower case, without a trailing dot or the brackets of an IPv6 address
 */
public record HostPattern(String name, int port) {
  public static final int ANY_PORT = -1;

  private static final Pattern FORM =
      Pattern.compile(
          "(?!.*\\.\\.)(\\*|(?:\\*\\.)?\\w[\\w.-]{0,253}|\\[[\\p{XDigit}:.]+])(?::([1-9]\\d{0,4}))?");

  public static HostPattern parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (parts.matches()) {
      int port = parts.group(2) == null ? ANY_PORT : Integer.parseInt(parts.group(2));
      if (port <= 65_535) {
        return new HostPattern(normalize(parts.group(1)), port);
      }
    }
    throw Failure.invalid(
        "invalid_pattern",
        "expected a host such as example.com, *.example.com or example.com:8443, in ASCII and"
            + " without a scheme or path.");
  }

  public boolean matchesAnyName() {
    return name.equals("*");
  }

  public boolean matchesName(String host) {
    String other = normalize(host);
    return name.startsWith("*") ? other.endsWith(name.substring(1)) : other.equals(name);
  }

  public boolean matches(String host, int hostPort) {
    return (port == ANY_PORT || port == hostPort) && matchesName(host);
  }

  public boolean covers(HostPattern other) {
    return matches(other.name, other.port);
  }

  @Override
  public String toString() {
    return (name.contains(":") ? "[" + name + "]" : name) + (port == ANY_PORT ? "" : ":" + port);
  }

  private static String normalize(String host) {
    String name = host.toLowerCase(Locale.ROOT);
    if (name.startsWith("[") && name.endsWith("]")) {
      return name.substring(1, name.length() - 1);
    }
    return name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
  }
}
