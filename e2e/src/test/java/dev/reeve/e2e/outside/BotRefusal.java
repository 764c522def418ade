package dev.reeve.e2e.outside;

/** An error of the Bot API. */
public final class BotRefusal extends RuntimeException {
  enum Cause {
    TELEGRAM,
    /** No correct client could have caused it. */
    CLIENT,
    PROXY,
    LOST_ANSWER
  }

  final int code;
  final int retryAfter;

  final Cause cause;

  private BotRefusal(int code, String description, int retryAfter, Cause cause) {
    super(description);
    this.code = code;
    this.retryAfter = retryAfter;
    this.cause = cause;
  }

  public static BotRefusal of(int code, String description) {
    return new BotRefusal(code, description, 0, Cause.TELEGRAM);
  }

  public static BotRefusal flood(int seconds) {
    return new BotRefusal(
        429, "Too Many Requests: retry after " + seconds, seconds, Cause.TELEGRAM);
  }

  /** A page of HTML from something on the way. */
  public static BotRefusal byProxy(int code) {
    return new BotRefusal(code, "<h1>Refused</h1>", 0, Cause.PROXY);
  }

  /** The call is carried out all the same. */
  public static BotRefusal lostAnswer() {
    return new BotRefusal(504, "Gateway Timeout", 0, Cause.LOST_ANSWER);
  }

  static BotRefusal malformed(String description) {
    return new BotRefusal(400, "Bad Request: " + description, 0, Cause.CLIENT);
  }
}
