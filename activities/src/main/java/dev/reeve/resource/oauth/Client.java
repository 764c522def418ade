package dev.reeve.resource.oauth;

import org.jspecify.annotations.Nullable;

/**
 * Who Reeve is to an authorization server.
 *
 * @param method how it authenticates at the token endpoint
 * @param secret only of a client that Reeve registered; that of any other is a setting
 * @param secretExpiry in seconds since 1970, or 0 for never
 */
record Client(String id, String method, @Nullable String secret, long secretExpiry) {
  static final String BASIC = "client_secret_basic";
  static final String POST = "client_secret_post";
  static final String SIGNED = "private_key_jwt";
  static final String PUBLIC = "none";

  @Override
  public String toString() {
    return id;
  }
}
