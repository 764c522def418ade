package dev.reeve.base.db;

import java.security.SecureRandom;

/** Random ids that a person can read out and type. */
public final class Ids {
  private static final String ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";
  private static final int LENGTH = 12;
  private static final SecureRandom RANDOM = new SecureRandom();

  private Ids() {}

  public static String next(String prefix) {
    var id = new StringBuilder(prefix).append('_');
    long bits = RANDOM.nextLong();
    for (int i = 0; i < LENGTH; i++, bits >>>= 5) {
      id.append(ALPHABET.charAt((int) (bits & 31)));
    }
    return id.toString();
  }
}
