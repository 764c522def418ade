package dev.reeve.record.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** A key for AES-256-GCM. Its id is a fingerprint, and names its file. */
final class SealingKey {
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final String id;
  private final SecretKeySpec key;

  private SealingKey(String hex) {
    id = idOf(hex);
    key = new SecretKeySpec(HexFormat.of().parseHex(hex), "AES");
  }

  /** The key that secrets get from now on: the operator's, or else a new one. */
  static SealingKey create(KeyDirectory keys) {
    if (keys.givenId() != null) {
      return read(keys, keys.givenId());
    }
    if (keys.inCluster().getAsBoolean()) {
      throw unusable(
          "The other hosts would lack a key that is made here. Give them all the same %s, as from `openssl rand -hex 32`."
              .formatted(KeyDirectory.VARIABLE));
    }
    return keep(keys, HexFormat.of().formatHex(random(KEY_BYTES)));
  }

  static SealingKey keep(KeyDirectory keys, String hex) {
    try {
      keys.create(fileName(idOf(hex)), (hex + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw unusable("A key for secrets cannot be written in " + keys.path() + ": " + e);
    }
    return new SealingKey(hex);
  }

  static SealingKey read(KeyDirectory keys, String id) {
    Path file = keys.path().resolve(fileName(id));
    String problem;
    try {
      String hex = Files.readString(file, ISO_8859_1).strip();
      if (idOf(hex).equals(id)) {
        return new SealingKey(hex);
      }
      problem = "holds something else";
    } catch (NoSuchFileException _) {
      problem =
          keys.inCluster().getAsBoolean()
              ? "is missing, since this host has another " + KeyDirectory.VARIABLE + " or none"
              : "is missing";
    } catch (IOException _) {
      problem = "cannot be read";
    }
    throw unusable(
        "The secrets are encrypted under the key %s, which %s. Restore that file. If it is lost, remove every secret with \"reeve secrets rm\" and every login with \"reeve logout\", and set them again."
            .formatted(file, problem));
  }

  static List<Path> files(KeyDirectory keys) {
    try (Stream<Path> files = Files.list(keys.path())) {
      return files
          .filter(file -> file.getFileName().toString().matches("secrets-\\p{XDigit}+\\.key"))
          .toList();
    } catch (IOException e) {
      throw unusable(keys.path() + " cannot be listed: " + e);
    }
  }

  String id() {
    return id;
  }

  byte[] derive(String purpose) {
    return Hashing.hmacSha512(key).hashString(purpose, UTF_8).asBytes();
  }

  boolean isIn(Path file) {
    return file.endsWith(fileName(id));
  }

  /** The nonce, then the ciphertext. It opens only under the same name. */
  byte[] seal(String name, String value) {
    byte[] nonce = random(NONCE_BYTES);
    try {
      return Bytes.concat(
          nonce, cipher(Cipher.ENCRYPT_MODE, name, nonce).doFinal(value.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  String open(String name, byte[] sealed) {
    try {
      Cipher cipher = cipher(Cipher.DECRYPT_MODE, name, Arrays.copyOf(sealed, NONCE_BYTES));
      return new String(cipher.doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES), UTF_8);
    } catch (GeneralSecurityException | IllegalArgumentException _) {
      throw Failure.conflict(
          "secret_damaged",
          "The secret %1$s was altered in the database. Run: reeve secrets set %1$s"
              .formatted(name));
    }
  }

  private Cipher cipher(int mode, String name, byte[] nonce) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
    cipher.updateAAD(name.getBytes(UTF_8));
    return cipher;
  }

  private static byte[] random(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  private static String idOf(String hex) {
    return Digests.of(hex).substring(0, 16);
  }

  private static String fileName(String id) {
    return "secrets-" + id + ".key";
  }

  private static Failure unusable(String explanation) {
    return Failure.conflict("secret_key_unusable", explanation);
  }
}
