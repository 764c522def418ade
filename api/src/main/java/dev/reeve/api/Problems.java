package dev.reeve.api;

import static java.util.stream.Collectors.joining;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.failure.FullDisk;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/**
 * Turns every failure into a problem that names the field or the fix, and hides what a defect would
 * leak.
 */
@RestControllerAdvice
final class Problems {
  private final Reeve reeve;

  Problems(Reeve reeve) {
    this.reeve = reeve;
  }

  /** The client has gone, so there is nobody to tell. */
  @ExceptionHandler(AsyncRequestNotUsableException.class)
  void disconnected() {}

  @ExceptionHandler(Exception.class)
  ResponseEntity<Problem> respond(Exception exception, HttpServletResponse response)
      throws Exception {
    if (response.isCommitted()) {
      // Tomcat then drops the connection, so that half a download does not look whole.
      throw exception;
    }
    return problem(exception).response();
  }

  Problem problem(Exception exception) {
    return switch (exception) {
      case Failure failure ->
          Problem.of(status(failure.kind()), failure.code(), failure.getMessage());
      case HttpMessageNotReadableException unreadable -> unreadable(unreadable.getCause());
      case MethodArgumentTypeMismatchException query ->
          Problem.of(
              HttpStatus.BAD_REQUEST,
              "invalid_query",
              query.getName() + " must be " + expected(query.getRequiredType()) + ".");
      case InvalidParameterException _ ->
          Problem.of(HttpStatus.BAD_REQUEST, "invalid_query", "The query is not properly encoded.");
      case ErrorResponse known -> {
        HttpStatus status = HttpStatus.valueOf(known.getStatusCode().value());
        String detail =
            status == HttpStatus.NOT_FOUND
                ? "There is no such route."
                : String.valueOf(known.getBody().getDetail());
        yield Problem.of(status, Words.of(status), detail);
      }
      case InterruptedException _ ->
          Problem.of(
              HttpStatus.SERVICE_UNAVAILABLE,
              "not_ready",
              "Reeve is stopping. What it acknowledged is kept.");
      case Exception full when isOfFullDisk(full) -> problem(FullDisk.failure());
      case Exception outage when Database.isOutage(outage) ->
          Problem.of(
              HttpStatus.SERVICE_UNAVAILABLE,
              "database_unavailable",
              "PostgreSQL cannot be reached. Try again with the same Idempotency-Key.");
      default ->
          Problem.of(
              HttpStatus.INTERNAL_SERVER_ERROR,
              "internal_error",
              reeve.records().artifacts().storeDefect("api", exception));
    };
  }

  /** The embedded PostgreSQL stops when it cannot write its log. */
  private boolean isOfFullDisk(Exception exception) {
    return FullDisk.caused(exception)
        || (Database.isOutage(exception) && FullDisk.isNear(reeve.resources().site().home()));
  }

  private static Problem unreadable(@Nullable Throwable cause) {
    return switch (cause) {
      case UnrecognizedPropertyException unknown ->
          Problem.of(
              HttpStatus.BAD_REQUEST,
              "invalid_request",
              "There is no field %s. The fields are %s."
                  .formatted(unknown.getPropertyName(), unknown.getKnownPropertyIds()));
      case MismatchedInputException wrong when !wrong.getPath().isEmpty() ->
          Problem.of(
              HttpStatus.BAD_REQUEST,
              "invalid_request",
              wrong.getPath().getFirst().getPropertyName()
                  + " must be "
                  + expected(wrong.getTargetType())
                  + ".");
      case JacksonException malformed when !(malformed instanceof MismatchedInputException) ->
          Problem.of(
              HttpStatus.BAD_REQUEST,
              "malformed_json",
              "The body is not valid JSON: " + malformed.getOriginalMessage());
      case null, default ->
          Problem.of(HttpStatus.BAD_REQUEST, "malformed_json", "The body must be one JSON object.");
    };
  }

  private static String expected(@Nullable Class<?> type) {
    if (type != null && type.isEnum()) {
      return Stream.of(type.getEnumConstants())
          .map(name -> name.toString().toLowerCase(Locale.ROOT))
          .collect(joining(", ", "one of ", ""));
    }
    return type == String.class
        ? "text"
        : type == boolean.class ? "true or false" : "a whole number";
  }

  private static HttpStatus status(Failure.Kind kind) {
    return switch (kind) {
      case INVALID -> HttpStatus.BAD_REQUEST;
      case FORBIDDEN -> HttpStatus.FORBIDDEN;
      case NOT_FOUND -> HttpStatus.NOT_FOUND;
      case CONFLICT -> HttpStatus.CONFLICT;
      case GONE -> HttpStatus.GONE;
      case TOO_LARGE -> HttpStatus.CONTENT_TOO_LARGE;
      case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE;
    };
  }
}
