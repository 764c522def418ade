package dev.reeve.sandbox;

/** The proxy's answer to a request that it does not carry out. */
final class Refusal extends Exception {
  private final String status;
  private final String reason;

  Refusal(String status, String reason) {
    super(reason, null, false, false);
    this.status = status;
    this.reason = reason;
  }

  static Refusal forbidden(String reason) {
    return new Refusal("403 Forbidden", reason);
  }

  static Refusal malformed(String reason) {
    return new Refusal("400 Bad Request", reason);
  }

  static Refusal unreachable(String reason) {
    return new Refusal("502 Bad Gateway", reason);
  }

  String status() {
    return status;
  }

  @Override
  public String getMessage() {
    return reason;
  }
}
