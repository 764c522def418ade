package dev.reeve.base.failure;

import org.jspecify.annotations.Nullable;

/** An expected failure. Its code is stable, and its message is safe to show and names the fix. */
public final class Failure extends RuntimeException {
  /** What the caller should do about it. */
  public enum Kind {
    INVALID,
    FORBIDDEN,
    NOT_FOUND,
    CONFLICT,
    GONE,
    TOO_LARGE,
    UNAVAILABLE
  }

  private final Kind kind;
  private final String code;
  private final String explanation;

  public Failure(Kind kind, String code, String explanation, @Nullable Throwable cause) {
    super(explanation, cause);
    this.kind = kind;
    this.code = code;
    this.explanation = explanation;
  }

  public static Failure invalid(String code, String explanation) {
    return new Failure(Kind.INVALID, code, explanation, null);
  }

  public static Failure notFound(String code, String explanation) {
    return new Failure(Kind.NOT_FOUND, code, explanation, null);
  }

  public static Failure conflict(String code, String explanation) {
    return new Failure(Kind.CONFLICT, code, explanation, null);
  }

  public static Failure tooLarge(String code, String explanation) {
    return new Failure(Kind.TOO_LARGE, code, explanation, null);
  }

  public static Failure unavailable(String code, String explanation) {
    return new Failure(Kind.UNAVAILABLE, code, explanation, null);
  }

  public Kind kind() {
    return kind;
  }

  public String code() {
    return code;
  }

  @Override
  public String getMessage() {
    return explanation;
  }
}
