package dev.reeve.resource.model;

import dev.reeve.record.journal.Usage;
import java.time.Duration;
import java.time.Instant;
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
  private final boolean usageLimit;
  private final @Nullable Instant resetsAt;
  private final transient Usage spent;

  public ModelFailure(Kind kind, String explanation, @Nullable Duration retryAfter) {
    this(kind, explanation, retryAfter, false, null, Usage.NONE);
  }

  ModelFailure(
      Kind kind,
      String explanation,
      @Nullable Duration retryAfter,
      boolean usageLimit,
      @Nullable Instant resetsAt,
      Usage spent) {
    super(explanation);
    this.usageLimit = usageLimit;
    this.resetsAt = resetsAt;
    this.spent = spent;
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

  /** Whether an allowance is used up, so that no request can succeed before it is reset. */
  public boolean usageLimit() {
    return usageLimit;
  }

  /** When the provider says that it will serve again. */
  public Optional<Instant> resetsAt() {
    return Optional.ofNullable(resetsAt);
  }

  /** What the part of an answer that had arrived will be billed as. */
  public Usage spent() {
    return spent;
  }

  @Override
  public String getMessage() {
    return explanation;
  }
}
