package dev.reeve.resource.mcp;

import dev.reeve.base.failure.Failure;
import dev.reeve.resource.oauth.Challenge;
import dev.reeve.resource.oauth.Resource;
import dev.reeve.resource.oauth.Tokens;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jooq.exception.DataAccessException;
import org.jspecify.annotations.Nullable;

/** What the requests to one server are authorised with: fixed headers, or OAuth. */
final class Keys {
  /** A server's OAuth. Only a running Reeve has its tokens. */
  record Authorisation(@Nullable Tokens tokens, Resource resource) {
    Optional<String> current() throws InterruptedException {
      return tokens == null ? Optional.empty() : tokens.current(resource);
    }

    String after(@Nullable String refused, Challenge challenge, boolean mayRenew)
        throws InterruptedException {
      if (tokens == null) {
        throw Failure.conflict(
            Tokens.CONSENT_NEEDED, "Check it with: reeve mcp tools " + resource.name());
      }
      return tokens.after(resource, refused, challenge, mayRenew);
    }
  }

  private final Map<String, String> fixed;
  private final @Nullable Authorisation oauth;
  private final String advice;
  private volatile Redaction redaction;
  private volatile @Nullable String hidden;

  /** {@code advice} is for a refusal that no sign-in would lift. */
  Keys(
      Map<String, String> fixed,
      @Nullable Authorisation oauth,
      String advice,
      Redaction redaction) {
    this.fixed = fixed;
    this.oauth = oauth;
    this.advice = advice;
    this.redaction = redaction;
  }

  String advice() {
    return advice;
  }

  Redaction redaction() {
    return redaction;
  }

  @Nullable String token() throws McpFailure, InterruptedException {
    try {
      return oauth == null ? null : oauth.current().orElse(null);
    } catch (Failure failure) {
      throw unauthorised(failure);
    } catch (DataAccessException _) {
      throw withoutStore();
    }
  }

  /** A token to try in place of the one that was refused, or null if it has no OAuth. */
  @Nullable String after(@Nullable String refused, Challenge challenge, boolean mayRenew)
      throws McpFailure, InterruptedException {
    try {
      return oauth == null ? null : oauth.after(refused, challenge, mayRenew);
    } catch (Failure failure) {
      if (failure.code().equals(Tokens.NOT_OFFERED)) {
        return null;
      }
      throw unauthorised(failure);
    } catch (DataAccessException _) {
      throw withoutStore();
    }
  }

  Map<String, String> headers(@Nullable String token) {
    Map<String, String> headers = new HashMap<>(fixed);
    if (token != null) {
      if (!token.equals(hidden)) {
        hide(token);
      }
      headers.put("Authorization", "Bearer " + token);
    }
    return headers;
  }

  private synchronized void hide(String token) {
    redaction = redaction.and(token);
    hidden = token;
  }

  private McpFailure withoutStore() {
    return redaction.failure(McpFailure.Kind.FAILED, "got no token, as PostgreSQL is away", "");
  }

  private McpFailure unauthorised(Failure cause) {
    return redaction.failure(
        cause.code().equals(Tokens.CONSENT_NEEDED)
            ? McpFailure.Kind.CONSENT_NEEDED
            : McpFailure.Kind.FAILED,
        "wants authorisation. " + cause.getMessage().replaceFirst("\\.$", ""),
        "");
  }
}
