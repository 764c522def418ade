package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.automation.trigger.Webhooks;
import dev.reeve.base.failure.Failure;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** A sender has no token. Its signature stands in for it. */
@RestController
@Hidden
final class WebhookRoutes {
  private static final Pattern ROUTE = Pattern.compile(Webhooks.PATH + "\\w[\\w.-]*/[\\w-]+");
  private static final int LIMIT = 1024 * 1024;

  private final Webhooks webhooks;

  WebhookRoutes(Reeve reeve) {
    webhooks = reeve.triggers().webhooks();
  }

  /** With a query, a form would be parsed before its bytes could be checked. */
  static boolean isDelivery(HttpServletRequest request) {
    return request.getMethod().equals("POST")
        && request.getQueryString() == null
        && ROUTE.matcher(request.getRequestURI()).matches();
  }

  @PostMapping(Webhooks.PATH + "{scenario}/{name}")
  ResponseEntity<?> deliver(
      @PathVariable String scenario, @PathVariable String name, HttpServletRequest request)
      throws IOException {
    // Spring would write a form's body anew, which is not what was signed.
    byte[] body = request.getInputStream().readNBytes(LIMIT + 1);
    if (body.length > LIMIT) {
      throw Failure.tooLarge("body_too_large", "A delivery is at most 1 MiB.");
    }
    Webhooks.Receipt receipt = webhooks.receive(scenario, name, request::getHeader, body);
    return switch (receipt.outcome()) {
      case STARTED -> json(HttpStatus.ACCEPTED).body(receipt);
      case DUPLICATE, IGNORED -> json(HttpStatus.OK).body(receipt);
      case UNSIGNED ->
          refusal(
              HttpStatus.UNAUTHORIZED,
              "invalid_signature",
              "The signature is missing, wrong or more than five minutes old.",
              HttpHeaders.EMPTY);
      case TOO_MANY -> {
        var headers = new HttpHeaders();
        headers.set(HttpHeaders.RETRY_AFTER, "60");
        yield refusal(
            HttpStatus.TOO_MANY_REQUESTS,
            "too_many_deliveries",
            "This webhook has started as many runs in a minute as its per-minute allows.",
            headers);
      }
    };
  }

  private static ResponseEntity.BodyBuilder json(HttpStatus status) {
    return ResponseEntity.status(status).contentType(MediaType.APPLICATION_JSON);
  }

  private static ResponseEntity<Problem> refusal(
      HttpStatus status, String code, String detail, HttpHeaders headers) {
    return ResponseEntity.status(status)
        .headers(headers)
        .contentType(MediaType.APPLICATION_PROBLEM_JSON)
        .body(Problem.of(status, code, detail));
  }
}
