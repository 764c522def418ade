package dev.reeve.api;

import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.access.Bearer;
import dev.reeve.record.access.Level;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/**
 * Holds a token to its level, before the body is read. It goes by the route that Spring chose, so
 * no spelling of an address can mean one route here and another there.
 */
final class LevelCheck implements HandlerInterceptor {
  private static final Logger log = LoggerFactory.getLogger(LevelCheck.class);

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (request.getAttribute(Doorkeeper.BEARER) instanceof Bearer bearer
        && bearer.level() != Level.OPERATOR) {
      require(bearer, RouteLevels.of(request.getMethod(), routeOf(request)), "This");
    }
    return true;
  }

  static String routeOf(HttpServletRequest request) {
    return String.valueOf(request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE));
  }

  static void require(Bearer bearer, Level needed, String deed) {
    if (!bearer.level().includes(needed)) {
      log.info("{} was refused what needs the level {}", bearer.name(), Words.of(needed));
      throw new Failure(
          Failure.Kind.FORBIDDEN,
          "insufficient_level",
          "%s needs an %s's token, and that of %s has the level %s."
              .formatted(deed, Words.of(needed), bearer.name(), Words.of(bearer.level())),
          null);
    }
  }
}
