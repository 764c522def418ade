package dev.reeve.resource.model;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A model call that gave no whole answer. The message holds no key, and names the fix if any. */
public final class ModelFailure extends Exception {
  /** What could help. */
  public enum Kind {
    /** The same request may succeed later: a rate limit, an overload, a broken stream. */
    TRANSIENT,
    /** Only a shorter conversation can succeed. */
    CONTEXT_OVERFLOW,
    /** Only the operator can help: a bad key, an unknown model, no credit. */
    REJECTED
  }

  private final Kind kind;
  private final @Nullable Duration retryAfter;
  private final String explanation;

  public ModelFailure(Kind kind, String explanation, @Nullable Duration retryAfter) {
    super(explanation);
    this.kind = kind;
    this.explanation = explanation;
    this.retryAfter = retryAfter;
  }

  public Kind kind() {
    return kind;
  }

  /** The wait that the provider asked for. */
  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }

  @Override
  public String getMessage() {
    return explanation;
  }
}
