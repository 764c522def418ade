package dev.reeve.channel.telegram;

import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A call that Telegram did not carry out, as far as is known. Its message holds no token. */
final class BotFailure extends Exception {
  /** What came of the call. */
  enum Kind {
    /** Refused, as it would be again. */
    REFUSED,
    /** Not carried out, and worth another try. */
    LATER,
    /** It may have been carried out. */
    UNKNOWN
  }

  private final Kind kind;
  private final String explanation;
  private final @Nullable Duration retryAfter;

  BotFailure(Kind kind, String explanation, @Nullable Duration retryAfter) {
    super(explanation);
    this.kind = kind;
    this.explanation = explanation;
    this.retryAfter = retryAfter;
  }

  Kind kind() {
    return kind;
  }

  boolean isFinal() {
    return kind == Kind.REFUSED;
  }

  boolean asksForPause() {
    return retryAfter != null;
  }

  boolean mentions(String words) {
    return explanation.toLowerCase(Locale.ROOT).contains(words);
  }

  /** What Telegram asked for, or else a wait that doubles up to half a minute. */
  Duration waitAfter(int earlierAttempts) {
    return retryAfter != null ? retryAfter : backOff(earlierAttempts);
  }

  static Duration backOff(int earlierAttempts) {
    return Duration.ofSeconds(1L << Math.min(earlierAttempts, 5));
  }

  @Override
  public String getMessage() {
    return explanation;
  }
}
