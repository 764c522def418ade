package dev.reeve.api;

import dev.reeve.assembly.TelemetryFeature;
import dev.reeve.base.log.LogContext;
import dev.reeve.record.session.SessionId;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/** Times each request, and gives what it logs the session that it is about. */
final class RequestTelemetry implements HandlerInterceptor {
  private static final String BEGAN = "dev.reeve.began";
  private static final String SESSION = ApiConfiguration.V1 + "/sessions/{id}";

  private final Supplier<TelemetryFeature> telemetry;

  RequestTelemetry(Supplier<TelemetryFeature> telemetry) {
    this.telemetry = telemetry;
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    request.setAttribute(BEGAN, System.nanoTime());
    if (LevelCheck.routeOf(request).startsWith(SESSION)
        && request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE)
            instanceof Map<?, ?> variables) {
      // What is no id could hold a line break, and so forge a line of the log.
      SessionId.ofOwner("session/" + variables.get("id"))
          .ifPresent(session -> LogContext.enter(session.owner()));
    }
    return true;
  }

  @Override
  public void afterCompletion(
      HttpServletRequest request,
      HttpServletResponse response,
      Object handler,
      @Nullable Exception failure) {
    LogContext.leave();
    telemetry
        .get()
        .metricsIfRead()
        .ifPresent(metrics ->
            metrics.served(
                request.getMethod(),
                LevelCheck.routeOf(request),
                response.getStatus(),
                Duration.ofNanos(System.nanoTime() - (Long) request.getAttribute(BEGAN))));
  }
}
