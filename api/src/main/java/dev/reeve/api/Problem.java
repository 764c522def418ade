package dev.reeve.api;

import org.springframework.http.HttpStatus;

/** An RFC 9457 problem, with a stable code. */
record Problem(String type, String title, int status, String detail, String code) {
  static Problem of(HttpStatus status, String code, String detail) {
    return new Problem("about:blank", status.getReasonPhrase(), status.value(), detail, code);
  }
}
