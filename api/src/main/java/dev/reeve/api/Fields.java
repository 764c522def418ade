package dev.reeve.api;

import dev.reeve.base.failure.Failure;
import org.jspecify.annotations.Nullable;

/** Checks of a request's fields, each of which names the field. */
final class Fields {
  private Fields() {}

  static <T> T required(String name, @Nullable T value) {
    if (value == null) {
      throw Failure.invalid("invalid_request", name + " is required.");
    }
    return value;
  }

  /** Text that PostgreSQL stores unchanged. */
  static @Nullable String text(String name, @Nullable String value, int longest) {
    if (value == null) {
      return null;
    }
    if (value.isBlank()) {
      throw Failure.invalid("invalid_request", name + " must not be blank.");
    }
    if (value.length() > longest) {
      throw Failure.invalid("invalid_request", name + " is at most " + longest + " characters.");
    }
    if (value
        .codePoints()
        .anyMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE)) {
      throw Failure.invalid("invalid_request", name + " holds a NUL or half of a surrogate pair.");
    }
    return value;
  }
}
