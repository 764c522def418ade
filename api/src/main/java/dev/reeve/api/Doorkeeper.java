package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.TelegramFeature;
import dev.reeve.base.json.Json;
import dev.reeve.record.access.Bearer;
import dev.reeve.resource.oauth.OAuth;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.catalina.connector.ClientAbortException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Lets in only requests that carry a token. What is open is listed, so a new route is closed by
 * default.
 */
final class Doorkeeper extends OncePerRequestFilter {
  /** The request attribute that holds the {@link Bearer}. An open route has none. */
  static final String BEARER = "dev.reeve.bearer";

  private static final Set<String> OPEN = Set.of(StatusRoutes.HEALTH, OAuth.CALLBACK_PATH);
  private static final Problem UNAUTHORIZED =
      Problem.of(
          HttpStatus.UNAUTHORIZED,
          "unauthorized",
          "Send an API token that is not revoked, as \"Authorization: Bearer <token>\".");

  private final Bearers bearers;
  private final Intake intake;
  private final Problems problems;
  private final TelegramFeature telegram;

  Doorkeeper(Bearers bearers, Intake intake, Problems problems, Reeve reeve) {
    telegram = reeve.telegram();
    this.bearers = bearers;
    this.intake = intake;
    this.problems = problems;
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
      return;
    }
    boolean open = isOpen(request);
    Optional<Bearer> bearer;
    try {
      bearer = open ? Optional.empty() : bearers.of(Bearers.tokenOf(request));
    } catch (RuntimeException e) {
      refuse(response, problems.problem(e));
      return;
    }
    bearer.ifPresent(known -> request.setAttribute(BEARER, known));
    if (!open && bearer.isEmpty()) {
      refuse(response, UNAUTHORIZED);
    } else if (request.getRequestURI().indexOf(';') >= 0
        || request.getRequestURI().toLowerCase(Locale.ROOT).contains("%00")) {
      // Spring would drop what follows a semicolon, and so act on another id than the one sent.
      refuse(
          response,
          Problem.of(HttpStatus.BAD_REQUEST, "invalid_id", "No id holds a semicolon or a NUL."));
    } else if (bearer.map(Bearer::tokenId).isPresent()) {
      serveUntilRevoked(request, response, chain);
    } else {
      chain.doFilter(request, response);
    }
  }

  private boolean isOpen(HttpServletRequest request) {
    return OPEN.contains(request.getRequestURI())
        || ConsoleRoutes.needsNoToken(request)
        || WebhookRoutes.isDelivery(request)
        || TelegramRoutes.isFromTelegram(request, telegram);
  }

  private void serveUntilRevoked(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    try (var revocable =
        new RevocableResponse(response, bearers.named(), Bearers.tokenOf(request))) {
      chain.doFilter(request, revocable);
      if (revocable.isCutOff()) {
        if (response.isCommitted()) {
          // Tomcat then drops the connection, so that half a download does not look whole.
          throw new ClientAbortException("The token is revoked");
        }
        response.reset();
        refuse(response, UNAUTHORIZED);
      }
    }
  }

  private static void refuse(HttpServletResponse response, Problem problem) throws IOException {
    if (problem.equals(UNAUTHORIZED)) {
      response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
    }
    response.setStatus(problem.status());
    response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    response.getOutputStream().write(Json.MAPPER.writeValueAsBytes(problem));
  }
}
