package dev.reeve.resource.login;

import org.jspecify.annotations.Nullable;

/**
 * What may be shown of a login.
 *
 * @param signIn the latest attempt that this process began, unless it has succeeded
 */
public record Login(
    String name,
    Status status,
    @Nullable String account,
    @Nullable String plan,
    @Nullable Attempt signIn) {
  /** Whether it can pay for a call. */
  public enum Status {
    NONE,
    ACTIVE,
    EXPIRED
  }

  /**
   * A sign-in that waits for a person, or has failed.
   *
   * @param userCode to be typed at the address. Without one, that page gives a code for Reeve
   */
  public record Attempt(@Nullable String url, @Nullable String userCode, @Nullable String error) {}
}
