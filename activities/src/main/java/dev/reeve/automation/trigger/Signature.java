package dev.reeve.automation.trigger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.reeve.base.failure.Failure;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which a webhook is signed. Both use HMAC-SHA256. */
public enum Signature {
  /** GitHub's, which signs the body alone. */
  GITHUB("X-GitHub-Delivery"),
  /** That of the Standard Webhooks specification, which also signs the id and the time. */
  STANDARD("webhook-id");

  private static final Duration TOLERANCE = Duration.ofMinutes(5);
  private static final String ENCODED = "whsec_";
  private static final String TIME = "webhook-timestamp";
  private static final String SIGNATURES = "webhook-signature";

  final String idHeader;

  Signature(String idHeader) {
    this.idHeader = idHeader;
  }

  /** The headers of a standard delivery. */
  public static Map<String, String> sign(String secret, String id, Instant now, byte[] body) {
    String time = Long.toString(now.getEpochSecond());
    return Map.of(STANDARD.idHeader, id, TIME, time, SIGNATURES, standard(secret, id, time, body));
  }

  boolean holds(
      String secret, Function<String, @Nullable String> headers, byte[] body, Instant now) {
    return switch (this) {
      case GITHUB ->
          same(
              "sha256=" + Hashing.hmacSha256(secret.getBytes(UTF_8)).hashBytes(body),
              String.valueOf(headers.apply("X-Hub-Signature-256")));
      case STANDARD -> {
        String time = String.valueOf(headers.apply(TIME));
        String expected = standard(secret, String.valueOf(headers.apply(idHeader)), time, body);
        // A sender that is changing its secret sends a signature for each.
        yield time.matches("\\d{1,12}")
            && Math.abs(Long.parseLong(time) - now.getEpochSecond()) <= TOLERANCE.toSeconds()
            && Stream.of(String.valueOf(headers.apply(SIGNATURES)).split(" "))
                .anyMatch(given -> same(expected, given));
      }
    };
  }

  private static String standard(String secret, String id, String time, byte[] body) {
    HashCode mac =
        Hashing.hmacSha256(key(secret))
            .newHasher()
            .putString(id + "." + time + ".", UTF_8)
            .putBytes(body)
            .hash();
    return "v1," + Base64.getEncoder().encodeToString(mac.asBytes());
  }

  private static byte[] key(String secret) {
    try {
      return secret.startsWith(ENCODED)
          ? Base64.getDecoder().decode(secret.substring(ENCODED.length()))
          : secret.getBytes(UTF_8);
    } catch (IllegalArgumentException _) {
      throw Failure.unavailable(
          "invalid_secret", "What follows whsec_ in the secret is not Base64.");
    }
  }

  private static boolean same(String expected, String given) {
    return MessageDigest.isEqual(expected.getBytes(UTF_8), given.getBytes(UTF_8));
  }
}
