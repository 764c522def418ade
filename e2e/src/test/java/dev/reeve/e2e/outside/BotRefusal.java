package dev.reeve.e2e.outside;

/** An error of the Bot API. */
public final class BotRefusal extends RuntimeException {
  final int code;
  final int retryAfter;

  /** Whether no correct client could have caused it. */
  final boolean isClientsFault;

  private BotRefusal(int code, String description, int retryAfter, boolean isClientsFault) {
    super(description);
    this.code = code;
    this.retryAfter = retryAfter;
    this.isClientsFault = isClientsFault;
  }

  public static BotRefusal of(int code, String description) {
    return new BotRefusal(code, description, 0, false);
  }

  public static BotRefusal flood(int seconds) {
    return new BotRefusal(429, "Too Many Requests: retry after " + seconds, seconds, false);
  }

  static BotRefusal malformed(String description) {
    return new BotRefusal(400, "Bad Request: " + description, 0, true);
  }
}
