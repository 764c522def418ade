package dev.reeve.api;

import dev.reeve.record.access.Bearer;
import dev.reeve.record.audit.RequestLog;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.HandlerInterceptor;

/** Puts each request for a change into the audit. Without its record, it is not served. */
final class RequestRecords implements HandlerInterceptor {
  private static final String RECORD = "dev.reeve.requestRecord";
  private static final Set<String> READING = Set.of("GET", "HEAD", "OPTIONS");
  private static final String MESSAGES = ApiConfiguration.V1 + "/sessions/{id}/messages";

  /** A decision has a record of its own, and a console's code changes nothing. */
  private static final Set<String> LEFT_OUT =
      Set.of(ApiConfiguration.V1 + "/approvals/{id}/decision", ConsoleRoutes.CODES);

  private final Supplier<RequestLog> requests;

  RequestRecords(Supplier<RequestLog> requests) {
    this.requests = requests;
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (request.getAttribute(Doorkeeper.BEARER) instanceof Bearer bearer
        && !READING.contains(request.getMethod())
        && isRecorded(bearer, LevelCheck.routeOf(request))) {
      request.setAttribute(
          RECORD,
          requests.get().begin(bearer.name(), request.getMethod(), request.getRequestURI()));
    }
    return true;
  }

  @Override
  public void afterCompletion(
      HttpServletRequest request,
      HttpServletResponse response,
      Object handler,
      @Nullable Exception failure) {
    if (request.getAttribute(RECORD) instanceof Long id && failure == null) {
      requests.get().end(id, response.getStatus());
    }
  }

  /** A message with the home's token is the path of every turn, and pays for no record. */
  private static boolean isRecorded(Bearer bearer, String route) {
    return route.equals(MESSAGES) ? bearer.tokenId() != null : !LEFT_OUT.contains(route);
  }
}
