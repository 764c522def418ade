package dev.reeve.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.TelegramFeature;
import dev.reeve.base.json.Json;
import dev.reeve.resource.oauth.OAuth;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Set;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Lets in only requests that carry the token. What is open is listed, so a new route is closed by
 * default.
 */
final class Doorkeeper extends OncePerRequestFilter {
  private static final Set<String> OPEN = Set.of(StatusRoutes.HEALTH, OAuth.CALLBACK_PATH);
  private static final String SCHEME = "Bearer ";

  private final byte[] token;
  private final Intake intake;
  private final TelegramFeature telegram;

  Doorkeeper(ApiSettings settings, Intake intake, Reeve reeve) {
    telegram = reeve.telegram();
    token = settings.token().getBytes(UTF_8);
    this.intake = intake;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    response.setHeader("X-Content-Type-Options", "nosniff");
    if (!intake.isOpen()) {
      response.setHeader(HttpHeaders.RETRY_AFTER, "1");
      refuse(
          response,
          Problem.of(
              HttpStatus.SERVICE_UNAVAILABLE, "not_ready", "Reeve is starting or stopping."));
    } else if (!OPEN.contains(request.getRequestURI())
        && !hasToken(request)
        && !ConsoleRoutes.needsNoToken(request)
        && !WebhookRoutes.isDelivery(request)
        && !TelegramRoutes.isFromTelegram(request, telegram)) {
      response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
      refuse(
          response,
          Problem.of(
              HttpStatus.UNAUTHORIZED,
              "unauthorized",
              "Send the API token as \"Authorization: Bearer <token>\"."));
    } else if (request.getRequestURI().indexOf(';') >= 0
        || request.getRequestURI().toLowerCase(Locale.ROOT).contains("%00")) {
      // Spring would drop what follows a semicolon, and so act on another id than the one sent.
      refuse(
          response,
          Problem.of(HttpStatus.BAD_REQUEST, "invalid_id", "No id holds a semicolon or a NUL."));
    } else {
      chain.doFilter(request, response);
    }
  }

  private boolean hasToken(HttpServletRequest request) {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    return header != null
        && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        && MessageDigest.isEqual(header.substring(SCHEME.length()).strip().getBytes(UTF_8), token);
  }

  private static void refuse(HttpServletResponse response, Problem problem) throws IOException {
    response.setStatus(problem.status());
    response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    response.getOutputStream().write(Json.MAPPER.writeValueAsBytes(problem));
  }
}
