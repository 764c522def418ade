package dev.reeve.api;

import dev.reeve.base.failure.Failure;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Parameter;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/** A misspelt filter is an error, since ignoring it would give a wrong list. */
final class KnownParameters implements HandlerInterceptor {
  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (request.getQueryString() != null && handler instanceof HandlerMethod route) {
      List<String> known =
          Stream.of(route.getMethod().getParameters())
              .filter(parameter -> parameter.isAnnotationPresent(RequestParam.class))
              .map(Parameter::getName)
              .toList();
      for (String name : request.getParameterMap().keySet()) {
        if (!known.isEmpty() && !known.contains(name)) {
          throw Failure.invalid(
              "invalid_query",
              "There is no parameter " + name + ". The parameters are " + known + ".");
        }
      }
    }
    return true;
  }
}
