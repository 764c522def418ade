package dev.reeve.resource.oauth;

import com.google.common.base.Suppliers;
import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.oauth2.sdk.id.Identifier;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.redis.OneShots;
import dev.reeve.record.secret.KeyDirectory;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.ParseException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Sign-ins between their link and their callback. The state is signed, so any process can check it
 * without looking anything up. The PKCE verifier waits in Redis, encrypted, and is given out once.
 */
final class Attempts {
  static final Duration LIFE = Duration.ofMinutes(15);

  private static final String KEY_FILE = "oauth.key";
  private static final int KEY_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** All that the callback needs. */
  record Attempt(
      String server,
      Grant.Terms terms,
      URI redirect,
      String verifier,
      boolean issuerNamesItself,
      String by) {
    @Override
    public String toString() {
      return server;
    }
  }

  private record State(String nonce, long expires) {}

  private final OneShots redis;
  private final InstantSource clock;
  private final Supplier<byte[]> keys;

  Attempts(OneShots redis, KeyDirectory directory, InstantSource clock) {
    this.redis = redis;
    this.clock = clock;
    keys = Suppliers.memoize(() -> directory.derived(KEY_FILE).orElseGet(() -> keysIn(directory)));
  }

  /** Returns its {@code state}. */
  String begin(Attempt attempt) {
    var state =
        new State(new Identifier(16).getValue(), clock.instant().plus(LIFE).getEpochSecond());
    try {
      var sealed =
          new JWEObject(
              new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A256GCM),
              new Payload(Json.write(attempt)));
      sealed.encrypt(new DirectEncrypter(sealingKey()));
      var _ = redis.put("oauth:verifier:" + state.nonce(), sealed.serialize(), LIFE);
      return signed(new Payload(Json.write(state)));
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Gives each attempt once. */
  Attempt end(String signedState) {
    try {
      Payload payload = JWSObject.parse(signedState).getPayload();
      // Comparing the text also refuses other spellings of the same signature.
      if (!MessageDigest.isEqual(bytes(signed(payload)), bytes(signedState))) {
        throw altered();
      }
      State state = Json.read(payload.toString(), State.class);
      if (clock.instant().getEpochSecond() >= state.expires()) {
        throw expired();
      }
      if (!redis.put("oauth:used:" + state.nonce(), "", LIFE)) {
        throw Failure.conflict("oauth_callback_replayed", "This address has been used already.");
      }
      var sealed =
          JWEObject.parse(
              redis.take("oauth:verifier:" + state.nonce()).orElseThrow(Attempts::expired));
      sealed.decrypt(new DirectDecrypter(sealingKey()));
      return Json.read(sealed.getPayload().toString(), Attempt.class);
    } catch (ParseException | JOSEException _) {
      throw altered();
    }
  }

  static Failure altered() {
    return Failure.invalid(
        "oauth_callback_invalid",
        "This is not the address that a sign-in of this Reeve ended at. Copy all of it.");
  }

  private static Failure expired() {
    return Failure.conflict("oauth_link_expired", "The sign-in link has expired. Get a new one.");
  }

  private String signed(Payload payload) throws JOSEException {
    var state = new JWSObject(new JWSHeader(JWSAlgorithm.HS256), payload);
    state.sign(new MACSigner(Arrays.copyOf(keys.get(), KEY_BYTES)));
    return state.serialize();
  }

  private byte[] sealingKey() {
    return Arrays.copyOfRange(keys.get(), KEY_BYTES, 2 * KEY_BYTES);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  private static byte[] keysIn(KeyDirectory directory) {
    byte[] fresh = new byte[2 * KEY_BYTES];
    RANDOM.nextBytes(fresh);
    var file = directory.path().resolve(KEY_FILE);
    try {
      directory.create(KEY_FILE, fresh);
      byte[] stored = Files.readAllBytes(file);
      if (stored.length == fresh.length) {
        return stored;
      }
      throw Failure.conflict("oauth_key_unusable", file + " is damaged. Delete it.");
    } catch (IOException e) {
      throw Failure.conflict("oauth_key_unusable", file + " cannot be used: " + e);
    }
  }
}
