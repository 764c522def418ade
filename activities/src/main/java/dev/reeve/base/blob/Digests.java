package dev.reeve.base.blob;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/** SHA-256, in hexadecimal. */
public final class Digests {
  private Digests() {}

  public static String of(byte[] bytes) {
    return Hashing.sha256().hashBytes(bytes).toString();
  }

  public static String of(String text) {
    return of(text.getBytes(UTF_8));
  }
}
