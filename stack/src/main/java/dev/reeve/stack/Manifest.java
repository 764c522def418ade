package dev.reeve.stack;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Properties;

/**
 * The first file of a backup.
 *
 * @param home the real path of the home that it was taken from
 */
public record Manifest(Instant takenAt, Path home) {
  /** Where a backup has what is no file of the home's. */
  static final String DIRECTORY = ".backup";

  static final String FILE = DIRECTORY + "/manifest";
  static final String DUMP = DIRECTORY + "/database.dump";

  private static final int FORMAT = 1;

  static Manifest parse(String text, Path archive) throws IOException {
    var fields = new Properties();
    try {
      fields.load(new StringReader(text));
      if (Integer.parseInt(fields.getProperty("format", "")) > FORMAT) {
        throw new StackFailure(archive + " is from a newer Reeve. Upgrade Reeve to restore it.");
      }
      return new Manifest(
          Instant.parse(fields.getProperty("taken", "")), Path.of(fields.getProperty("home", "")));
    } catch (IllegalArgumentException | DateTimeParseException _) {
      throw new StackFailure(
          archive + " was not made by `reeve backup`, or its beginning is damaged.");
    }
  }

  String text() throws IOException {
    var fields = new Properties();
    fields.setProperty("format", Integer.toString(FORMAT));
    fields.setProperty("taken", takenAt.toString());
    fields.setProperty("home", home.toString());
    var text = new StringWriter();
    fields.store(text, "A backup of a Reeve home");
    return text.toString();
  }
}
