package dev.reeve.e2e.outside;

import static java.util.stream.Collectors.joining;

import dev.reeve.e2e.base.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One provider API, from the server's side. */
interface Dialect {
  Prompt read(Received request);

  /** The events that open an answer. */
  String begin(Reply.Answer answer);

  String text(String piece);

  /** The tool calls, the usage and the end of the stream. */
  String end(Reply.Answer answer);

  static String typedEvent(String type, Map<String, ?> fields) {
    Map<String, Object> data = new HashMap<>(fields);
    data.put("type", type);
    return "event: " + type + "\ndata: " + Json.write(data) + "\n\n";
  }

  /** Content comes as a string or as text blocks. */
  static String textOf(Json holder, String field) {
    if (!holder.has(field)) {
      return "";
    }
    return holder.at(field).node().isString()
        ? holder.text(field)
        : holder.list(field).stream()
            .filter(block -> block.has("text"))
            .map(block -> block.text("text"))
            .collect(joining());
  }

  /** Real streams split text and arguments anywhere. */
  static List<String> halves(String text) {
    int middle = text.offsetByCodePoints(0, text.codePointCount(0, text.length()) / 2);
    return List.of(text.substring(0, middle), text.substring(middle));
  }
}
