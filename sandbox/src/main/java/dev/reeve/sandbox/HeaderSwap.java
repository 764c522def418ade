package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts secrets into the headers of one request, and knows what to take out of its response. */
final class HeaderSwap {
  /** Cargo sends its token with no scheme. */
  private static final Pattern AUTHORIZATION =
      Pattern.compile("(?i)((?:bearer|token|(basic)) ++)?([!-~]++)");

  private record Secret(String value, boolean maySend) {}

  private final Map<String, Secret> byPlaceholder = new HashMap<>();
  private final Map<String, String> standIns = new HashMap<>();

  /** A connection is private if it has TLS, or stays on loopback. */
  HeaderSwap(List<Interception.Credential> credentials, boolean isPrivate) {
    for (Interception.Credential credential : credentials) {
      var secret = new Secret(credential.value().get(), isPrivate || credential.inClear());
      byPlaceholder.put(credential.placeholder(), secret);
      standIns.put(secret.value(), credential.placeholder());
    }
  }

  /** The value of a header as the host gets it. Each character of both stands for a byte. */
  String apply(String name, String held) throws Refusal {
    Matcher parts = AUTHORIZATION.matcher(held);
    if (!name.equalsIgnoreCase("Authorization") || !parts.matches()) {
      return held;
    }
    String token = parts.group(3);
    boolean isLogin = parts.group(2) != null && !byPlaceholder.containsKey(token);
    String swapped = isLogin ? login(token) : word(token);
    if (swapped.equals(token)) {
      return held;
    }
    String sent = Objects.toString(parts.group(1), "") + swapped;
    standIns.put(text(swapped), token);
    standIns.put(text(sent), held);
    return sent;
  }

  Masks masks() {
    return new Masks(standIns);
  }

  private String login(String encoded) throws Refusal {
    String login;
    try {
      login = new String(Base64.getDecoder().decode(encoded), ISO_8859_1);
    } catch (IllegalArgumentException _) {
      return encoded;
    }
    int colon = login.indexOf(':');
    String swapped =
        colon < 0
            ? word(login)
            : word(login.substring(0, colon)) + ":" + word(login.substring(colon + 1));
    return swapped.equals(login)
        ? encoded
        : Base64.getEncoder().encodeToString(swapped.getBytes(ISO_8859_1));
  }

  private String word(String word) throws Refusal {
    Secret secret = byPlaceholder.get(word);
    if (secret == null) {
      return word;
    }
    if (!secret.maySend()) {
      throw Refusal.forbidden(
          "a secret goes over plain HTTP only to loopback, or to a host that the role lists for it"
              + " with a port other than 443. Use https");
    }
    return new String(secret.value().getBytes(UTF_8), ISO_8859_1);
  }

  private static String text(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }
}
