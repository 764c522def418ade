package dev.reeve.cli.screen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Catches what is put on a screen. */
public final class Printed {
  private Printed() {}

  public static String by(Consumer<Screen> printer) {
    var bytes = new ByteArrayOutputStream();
    printer.accept(new Screen(new PrintStream(bytes, true, UTF_8), false));
    return bytes.toString(UTF_8);
  }

  /** Reads JSON that is written with single quotes. */
  public static JsonNode json(String text) {
    return Json.MAPPER.readTree(text.replace('\'', '"'));
  }
}
