package dev.reeve.record.access;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.redis.OneShots;
import java.security.SecureRandom;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;

/**
 * One-time codes that each stand for the token that made them. That token waits in Redis, encrypted
 * under the code, so neither reading nor writing there yields one.
 */
public record UnlockCodes(OneShots redis) {
  /** A new code, which is shown this once. */
  public record UnlockCode(String code, Instant expiresAt) {
    @Override
    public String toString() {
      return "UnlockCode";
    }
  }

  private static final Duration LIFE = Duration.ofMinutes(2);
  private static final int CODE_BYTES = 20;

  public UnlockCode issue(String token) {
    byte[] random = new byte[CODE_BYTES];
    new SecureRandom().nextBytes(random);
    String code = HexFormat.of().formatHex(random);
    var sealed =
        new JWEObject(
            new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A256GCM), new Payload(token));
    try {
      sealed.encrypt(new DirectEncrypter(key(code)));
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
    var _ = redis.put(place(code), sealed.serialize(), LIFE);
    return new UnlockCode(code, Instant.now().plus(LIFE));
  }

  /** Gives each code's token once. */
  public Optional<String> redeem(String code) {
    try {
      var sealed = JWEObject.parse(redis.take(place(code)).orElse(""));
      sealed.decrypt(new DirectDecrypter(key(code)));
      return Optional.of(sealed.getPayload().toString());
    } catch (ParseException | JOSEException _) {
      return Optional.empty();
    }
  }

  private static String place(String code) {
    return "console:" + Digests.of("place " + code);
  }

  private static byte[] key(String code) {
    return HexFormat.of().parseHex(Digests.of("key " + code));
  }
}
