package dev.reeve.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.access.Bearer;
import dev.reeve.record.access.Tokens;
import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.util.Optional;
import org.springframework.http.HttpHeaders;

/** Says whose a token is. The home's own is known without asking the database. */
final class Bearers {
  private static final String SCHEME = "Bearer ";

  private final byte[] homeToken;
  private final Tokens tokens;

  Bearers(ApiSettings settings, Reeve reeve) {
    // A client command that finds no server starts one, in its own environment.
    if (Tokens.looksNamed(settings.token())) {
      throw Failure.invalid(
          "named_token",
          "REEVE_API_TOKEN holds a named token, which would become the operator's. Start Reeve"
              + " without it.");
    }
    homeToken = settings.token().getBytes(UTF_8);
    tokens = new Tokens(reeve.connections().database(), reeve.connections().bus());
  }

  /** Empty text if it has none. */
  static String tokenOf(HttpServletRequest request) {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    return header != null && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        ? header.substring(SCHEME.length()).strip()
        : "";
  }

  Tokens named() {
    return tokens;
  }

  Optional<Bearer> of(String token) {
    return !token.isEmpty() && MessageDigest.isEqual(token.getBytes(UTF_8), homeToken)
        ? Optional.of(Bearer.HOME)
        : tokens.bearerOf(token);
  }
}
