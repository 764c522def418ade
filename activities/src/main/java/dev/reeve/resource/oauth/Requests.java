package dev.reeve.resource.oauth;

import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.base.json.Json;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Sends OAuth's requests, each at most once and only to an address that may be used. */
record Requests(Http http, AddressCheck check) {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Http.Limits LIMITS = new Http.Limits(TIMEOUT, TIMEOUT, 1 << 20);

  /** A body that is no JSON is missing. */
  record Answer(int status, JsonNode body) {
    boolean succeeded() {
      return status / 100 == 2 && body.isObject();
    }

    /** Only the code is repeated, since a description may quote what was sent. */
    String error() {
      String code = text(body, "error");
      return code.matches("[a-z_]{1,40}") ? code : "HTTP " + status;
    }

    @Override
    public String toString() {
      return "HTTP " + status;
    }
  }

  Answer get(Resource resource, String address) throws InterruptedException {
    URI url = check.admit(resource.url(), address);
    return send(url, new JsonRequest("GET", url, Map.of("Accept", "application/json"), _ -> {}));
  }

  Answer post(Resource resource, HTTPRequest request) throws InterruptedException {
    URI url = check.admit(resource.url(), request.getURI().toString());
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    request.getHeaderMap().forEach((name, values) -> headers.put(name, values.getFirst()));
    headers.put("Accept", "application/json");
    headers.remove("Content-Type");
    String type = request.getEntityContentType().getType();
    return send(url, JsonRequest.ofText(url, headers, type, request.getBody()));
  }

  /** Empty unless the field is text. */
  static String text(JsonNode document, String field) {
    return document.path(field).isString() ? document.path(field).stringValue() : "";
  }

  private Answer send(URI url, JsonRequest request) throws InterruptedException {
    try {
      return http.send(request, LIMITS, reply -> new Answer(reply.status(), parse(reply.text())));
    } catch (HttpFailure e) {
      throw Failure.unavailable(
          "oauth_unavailable",
          "%s could not be reached: %s.".formatted(Discovery.origin(url), e.getMessage()));
    }
  }

  private static JsonNode parse(String body) {
    try {
      return Json.MAPPER.readTree(body);
    } catch (JacksonException _) {
      return MissingNode.getInstance();
    }
  }
}
