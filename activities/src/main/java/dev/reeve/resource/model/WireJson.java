package dev.reeve.resource.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.json.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads what providers send leniently, and writes only what all of them accept. */
final class WireJson {
  /** In place of blank text, which several providers refuse. */
  static final String BLANK = "(empty)";

  private static final int LONGEST_NAME = 64;

  private WireJson() {}

  /** A text field, or "" for one that is absent, null or of another type. */
  static String text(JsonNode object, String field) {
    JsonNode value = object.path(field);
    return value.isString() ? value.stringValue() : "";
  }

  /** The JSON object in a text, or a missing node. */
  static JsonNode object(String json) {
    try {
      JsonNode document = Json.MAPPER.readTree(json);
      return document.isObject() ? document : MissingNode.getInstance();
    } catch (JacksonException _) {
      return MissingNode.getInstance();
    }
  }

  static boolean isObject(String json) {
    try (var parser = Json.MAPPER.createParser(json)) {
      return parser.nextToken() == JsonToken.START_OBJECT
          && parser.skipChildren().nextToken() == null;
    } catch (JacksonException _) {
      return false;
    }
  }

  /** A server that parses the history refuses all of it over one call with broken arguments. */
  static String arguments(String written) {
    return isObject(written) ? written : "{}";
  }

  /** A tool's name or a call's id, within the characters and length that every provider allows. */
  static String name(String written) {
    boolean fits = !written.isEmpty() && written.length() <= LONGEST_NAME;
    for (int i = 0; fits && i < written.length(); i++) {
      char c = written.charAt(i);
      fits = c == '_' || c == '-' || (c < 128 && Character.isLetterOrDigit(c));
    }
    if (fits) {
      return written;
    }
    String safe = written.replaceAll("[^\\w-]", "_");
    return safe.isEmpty() ? "_" : safe.substring(0, Math.min(safe.length(), LONGEST_NAME));
  }

  /** Encoding here replaces half a surrogate pair, which providers reject as invalid JSON. */
  static void writeText(JsonGenerator json, String field, String text) {
    byte[] bytes = (text.isBlank() ? BLANK : text).getBytes(UTF_8);
    json.writeName(field).writeUTF8String(bytes, 0, bytes.length);
  }
}
