package dev.reeve.record.access;

import org.jspecify.annotations.Nullable;

/**
 * Whoever has shown a valid token.
 *
 * @param tokenId null for the home's own token, which cannot be revoked
 */
public record Bearer(String name, Level level, @Nullable String tokenId) {
  public static final Bearer HOME = new Bearer("operator", Level.OPERATOR, null);
}
