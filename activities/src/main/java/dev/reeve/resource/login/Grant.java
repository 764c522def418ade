package dev.reeve.resource.login;

import dev.reeve.base.json.Json;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * A login as the secret store holds it.
 *
 * @param expiresAt of the access token, in seconds of the epoch
 * @param dead whether the issuer has refused the refresh token
 */
record Grant(String accessToken, String refreshToken, long expiresAt, Owner owner, boolean dead) {
  private static final long ASSUMED_LIFE_SECONDS = 3600;

  /** Whose it is, as far as the issuer says. */
  record Owner(@Nullable String accountId, @Nullable String email, @Nullable String plan) {}

  /** From Claude Code's credentials and its settings. Empty if they hold no subscription. */
  static Optional<Grant> ofClaude(JsonNode credentials, JsonNode settings) {
    JsonNode oauth = credentials.path("claudeAiOauth");
    return whole(
        text(oauth.path("accessToken")),
        text(oauth.path("refreshToken")),
        oauth.path("expiresAt").asLong(0) / 1000,
        new Owner(
            null,
            text(settings.at("/oauthAccount/emailAddress")),
            text(oauth.path("subscriptionType"))));
  }

  /** From Codex's auth.json. */
  static Optional<Grant> ofCodex(JsonNode auth) {
    JsonNode tokens = auth.path("tokens");
    String access = text(tokens.path("access_token"));
    JsonNode identity = claims(text(tokens.path("id_token")));
    return whole(
        access,
        text(tokens.path("refresh_token")),
        claims(access).path("exp").asLong(0),
        new Owner(
            text(tokens.path("account_id")),
            text(identity.path("email")),
            text(identity.path("https://api.openai.com/auth").path("chatgpt_plan_type"))));
  }

  /** After a refresh, which need not replace the refresh token. Empty if the reply has no token. */
  Optional<Grant> refreshedBy(JsonNode reply, Instant now) {
    String access = text(reply.path("access_token"));
    String refresh = text(reply.path("refresh_token"));
    long expiry =
        reply.has("expires_in")
            ? now.getEpochSecond() + reply.path("expires_in").asLong(0)
            : claims(access).path("exp").asLong(now.getEpochSecond() + ASSUMED_LIFE_SECONDS);
    return whole(access, refresh == null ? refreshToken : refresh, expiry, owner);
  }

  Grant refused() {
    return new Grant(accessToken, refreshToken, expiresAt, owner, true);
  }

  boolean lastsUntil(Instant instant) {
    return expiresAt > instant.getEpochSecond();
  }

  @Override
  public String toString() {
    return "Grant";
  }

  private static Optional<Grant> whole(
      @Nullable String access, @Nullable String refresh, long expiresAt, Owner owner) {
    return access == null || refresh == null
        ? Optional.empty()
        : Optional.of(new Grant(access, refresh, expiresAt, owner, false));
  }

  /** Unverified: they only label a login and time its refresh. */
  private static JsonNode claims(@Nullable String token) {
    String[] parts = String.valueOf(token).split("\\.", -1);
    try {
      return parts.length == 3
          ? Json.MAPPER.readTree(Base64.getUrlDecoder().decode(parts[1]))
          : MissingNode.getInstance();
    } catch (IllegalArgumentException | JacksonException _) {
      return MissingNode.getInstance();
    }
  }

  private static @Nullable String text(JsonNode value) {
    return value.isString() && !value.stringValue().isEmpty() ? value.stringValue() : null;
  }
}
