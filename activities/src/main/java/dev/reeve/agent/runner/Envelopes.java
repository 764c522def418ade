package dev.reeve.agent.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.json.Json;
import dev.reeve.base.text.Excerpt;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** The lines of {@code reeve-runner-jsonl}, version 1. */
final class Envelopes {
  static final int LONGEST_LINE = 1024 * 1024;

  private static final String PROTOCOL = "reeve-runner-jsonl";
  private static final int VERSION = 1;
  private static final int LONGEST_ID = 128;
  private static final int ROOM_FOR_ENVELOPE = 1024;
  private static final int LONGEST_QUOTE = 200;
  private static final Pattern KIND = Pattern.compile("[A-Za-z0-9._-]{1,64}");

  private Envelopes() {}

  static ObjectNode of(String kind) {
    return Json.MAPPER.createObjectNode().put("kind", kind);
  }

  static byte[] line(ObjectNode message) {
    ObjectNode envelope =
        Json.MAPPER.createObjectNode().put("protocol", PROTOCOL).put("version", VERSION);
    return (Json.write(envelope.set("message", message)) + "\n").getBytes(UTF_8);
  }

  static byte[] event(String event) {
    return line(of("kernel.event").putRawValue("event", new RawValue(event)));
  }

  static byte[] reply(JsonNode id, String reply) {
    return line(of("kernel.reply").set("id", id).putRawValue("reply", new RawValue(reply)));
  }

  /** Whether a line can carry this event or reply. */
  static boolean fits(String json) {
    return json.getBytes(UTF_8).length <= LONGEST_LINE - ROOM_FOR_ENVELOPE;
  }

  static Incoming read(String line) throws ProtocolError {
    JsonNode envelope = parse(line);
    if (!envelope.path("protocol").stringValueOpt().orElse("").equals(PROTOCOL)) {
      throw new ProtocolError("a line's protocol is not \"" + PROTOCOL + "\": " + quote(line));
    }
    JsonNode version = envelope.path("version");
    if (!version.isInt() || version.intValue() != VERSION) {
      throw new ProtocolError("Reeve speaks only version " + VERSION + ": " + quote(line));
    }
    JsonNode message = envelope.path("message");
    return switch (text(message, "kind")) {
      case "runner.ready" -> new Incoming.Ready(text(message, "revision"));
      case "runner.request" -> request(message);
      case "runner.protocol-error" ->
          throw new ProtocolError("it reports one itself: " + quote(text(message, "error")));
      default -> throw new ProtocolError("a message is of no known kind: " + quote(line));
    };
  }

  private static JsonNode parse(String line) throws ProtocolError {
    try {
      if (Json.MAPPER.readTree(line) instanceof ObjectNode envelope) {
        // It could be neither stored nor told apart from another in a digest.
        if (line.contains("\\u") && !UTF_8.newEncoder().canEncode(Json.write(envelope))) {
          throw new ProtocolError("a string holds half of a surrogate pair.");
        }
        return envelope;
      }
    } catch (JacksonException | NumberFormatException _) {
      // Told below, with the line itself.
    }
    throw new ProtocolError(
        line.startsWith("\uFEFF")
            ? "a line starts with a byte order mark."
            : "a line is not one JSON object (diagnostics belong on stderr): " + quote(line));
  }

  private static Incoming.Request request(JsonNode message) throws ProtocolError {
    JsonNode id = message.path("id");
    if (!(id.isString() || id.isIntegralNumber()) || id.asString().length() > LONGEST_ID) {
      throw new ProtocolError(
          "a request needs an id: an integer or up to " + LONGEST_ID + " characters.");
    }
    if (!(message.path("request") instanceof ObjectNode request)
        || !KIND.matcher(request.path("kind").stringValueOpt().orElse("")).matches()) {
      throw new ProtocolError("a runner.request needs a request with a kind, such as file.read.");
    }
    String kind = request.remove("kind").stringValue();
    return new Incoming.Request(id, text(message, "revision"), kind, request);
  }

  private static String text(JsonNode message, String field) throws ProtocolError {
    return message
        .path(field)
        .stringValueOpt()
        .orElseThrow(() -> new ProtocolError("a message lacks the string \"" + field + "\"."));
  }

  private static String quote(String text) {
    return '"' + printable(Excerpt.of(text, LONGEST_QUOTE, "...")).replace('\n', ' ') + '"';
  }

  /** Text that the journal can store and a terminal can show. */
  static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cs}&&[^\n]]", "\uFFFD");
  }
}
