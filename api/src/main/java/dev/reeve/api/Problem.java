package dev.reeve.api;

import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** An RFC 9457 problem, with a stable code. */
record Problem(String type, String title, int status, String detail, String code) {
  static Problem of(HttpStatus status, String code, String detail) {
    return new Problem("about:blank", status.getReasonPhrase(), status.value(), detail, code);
  }

  /** For a body that may hold a secret, which the usual explanation would quote. */
  static ResponseEntity<Problem> unreadableBody(String expected) {
    return of(HttpStatus.BAD_REQUEST, "malformed_json", "The body must be " + expected).response();
  }

  ResponseEntity<Problem> response() {
    return ResponseEntity.status(status).contentType(MediaType.APPLICATION_PROBLEM_JSON).body(this);
  }
}
