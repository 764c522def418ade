package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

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

  /** The whole HTTP response. */
  byte[] answer(String subject) {
    String body = "Reeve did not carry out " + subject + ": " + reason + "\n";
    return """
    HTTP/1.1 %s\r
    Content-Type: text/plain; charset=utf-8\r
    Content-Length: %d\r
    Connection: close\r
    \r
    %s\
    """
        .formatted(status, body.getBytes(UTF_8).length, body)
        .getBytes(UTF_8);
  }

  @Override
  public String getMessage() {
    return reason;
  }
}
