package dev.reeve.base.http;

import dev.reeve.base.failure.Failure;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A key from the environment, fit for a header, that is kept out of what a server says back. */
public final class Credential {
  /** A shorter key is a placeholder for a local server, and hiding it would garble plain words. */
  private static final int SHORTEST_SECRET = 8;

  private static final int LONGEST_QUOTE = 600;
  private static final Pattern HEADER_SAFE = Pattern.compile("[!-~]+");

  private final String value;

  private Credential(String value) {
    this.value = value;
  }

  /** A token from elsewhere than the environment. An empty one adds no header. */
  public static Credential of(String token) {
    return new Credential(token);
  }

  /** Whether the variable holds a key, or none is needed. */
  public static boolean available(Map<String, String> environment, @Nullable String variable) {
    return variable == null || !environment.getOrDefault(variable, "").isBlank();
  }

  /**
   * The key in a variable, or an empty one where no variable is named.
   *
   * @param user who needs it, to start a sentence with
   */
  public static Credential read(
      Map<String, String> environment, @Nullable String variable, String user) {
    if (variable == null) {
      return new Credential("");
    }
    String value = environment.getOrDefault(variable, "").strip();
    if (value.isEmpty()) {
      throw Failure.invalid(
          "missing_key",
          "%s needs a key: set %s in the environment that Reeve starts in."
              .formatted(user, variable));
    }
    if (!HEADER_SAFE.matcher(value).matches()) {
      throw Failure.invalid(
          "invalid_key",
          "%s holds a space, a line break or a character outside ASCII. Set it to the key alone."
              .formatted(variable));
    }
    return new Credential(value);
  }

  public Map<String, String> asBearer() {
    return value.isEmpty() ? Map.of() : Map.of("Authorization", "Bearer " + value);
  }

  public Map<String, String> asHeader(String name) {
    return value.isEmpty() ? Map.of() : Map.of(name, value);
  }

  /** A server's words for an error message: without the key, on one line, and short. */
  public String quote(String words) {
    return brief(redact(words));
  }

  /** The same, for words that hold no key. */
  public static String brief(String words) {
    String line = words.replaceAll("[\\s\\p{Cc}]+", " ").strip();
    return line.length() > LONGEST_QUOTE
        ? line.substring(0, LONGEST_QUOTE) + "..."
        : line.replaceFirst("\\.$", "");
  }

  public String redact(String text) {
    return value.length() < SHORTEST_SECRET
        ? text
        : text.replace(value, "[key]").replace(value.replace("/", "\\/"), "[key]");
  }
}
