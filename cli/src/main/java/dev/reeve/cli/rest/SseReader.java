package dev.reeve.cli.rest;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads server-sent events. One that the stream's end cuts short is dropped. */
final class SseReader {
  /**
   * One event.
   *
   * @param lastId the newest id so far, which is where to resume after this event
   */
  record Message(String lastId, String data) {}

  private final BufferedReader lines;
  private String lastId;

  SseReader(Reader stream, String lastId) {
    this.lines = new BufferedReader(stream);
    this.lastId = lastId;
  }

  Optional<Message> next() throws IOException {
    List<String> data = new ArrayList<>();
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.isEmpty() && !data.isEmpty()) {
        return Optional.of(new Message(lastId, String.join("\n", data)));
      }
      String[] field = line.split(": ?", 2);
      String value = field.length == 2 ? field[1] : "";
      switch (field[0]) {
        case "data" -> data.add(value);
        case "id" -> lastId = value;
        default -> {}
      }
    }
    return Optional.empty();
  }
}
