package dev.reeve.cli.turn;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.nio.file.Path;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The file behind {@code --schema}. The server judges what is in it. */
final class SchemaFile {
  private static final String INVALID = "invalid_schema";

  private SchemaFile() {}

  static JsonNode read(Path path) {
    var file = new TextFile(path.toString(), INVALID);
    String text =
        file.read(path).orElseThrow(() -> Failure.invalid(INVALID, path + " does not exist."));
    if (text.isBlank()) {
      throw Failure.invalid(INVALID, path + " is empty.");
    }
    try {
      return Json.MAPPER.readTree(text);
    } catch (JacksonException e) {
      int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
      throw file.error(line, "this is not JSON: " + e.getOriginalMessage());
    }
  }
}
