package dev.reeve.base.http;

import dev.reeve.base.json.Json;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;

/** A POST with a JSON body. Not a record, whose text form would show the keys in its headers. */
public final class JsonRequest {
  final String method;
  final URI url;
  final Map<String, String> headers;
  final String type;
  final byte[] body;

  public JsonRequest(URI url, Map<String, String> headers, Consumer<JsonGenerator> body) {
    this("POST", url, headers, body);
  }

  /** The same with another method. A GET writes no body. */
  public JsonRequest(
      String method, URI url, Map<String, String> headers, Consumer<JsonGenerator> body) {
    this(method, url, headers, "application/json", Json.bytes(body));
  }

  public JsonRequest(
      String method, URI url, Map<String, String> headers, String type, byte[] body) {
    this.method = method;
    this.url = url;
    this.headers = headers;
    this.type = type;
    this.body = body;
  }

  /** A POST whose body is already written, in any media type. */
  public static JsonRequest ofText(URI url, Map<String, String> headers, String type, String body) {
    return new JsonRequest("POST", url, headers, type, body.getBytes(StandardCharsets.UTF_8));
  }

  public String bodyText() {
    return new String(body, StandardCharsets.UTF_8);
  }

  public int bodyBytes() {
    return body.length;
  }
}
