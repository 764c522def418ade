package dev.reeve.e2e.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import java.net.http.HttpHeaders;

/** An HTTP response. */
public record Response(int status, HttpHeaders headers, String body) {
  /** The JSON body, once the status is checked. */
  public Json expect(int expected) {
    assertThat(status).as("the status of %s", body).isEqualTo(expected);
    return Json.parse(body);
  }

  /** Checks that this is that RFC 9457 problem, and returns its detail. */
  public String expectProblem(int expected, String code) {
    Json problem = expect(expected);
    assertThat(headers.firstValue("Content-Type").orElse(""))
        .startsWith("application/problem+json");
    assertThat(problem.text("code")).as(body).isEqualTo(code);
    assertThat(problem.number("status")).isEqualTo(expected);
    return problem.text("detail");
  }
}
