package dev.reeve.cli.screen;

import dev.reeve.base.json.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** Where commands print. Everything passes through {@link Text}, whoever wrote it. */
public final class Screen {
  /** How a line stands out, on a terminal that has colour. */
  public enum Style {
    NORMAL(""),
    STRONG("1"),
    FAINT("2"),
    BAD("31"),
    GOOD("32"),
    ATTENTION("33");

    private final String code;

    Style(String code) {
      this.code = code;
    }
  }

  private final PrintStream stream;
  private final boolean coloured;
  private boolean midLine;

  public Screen(PrintStream stream, boolean coloured) {
    this.stream = stream;
    this.coloured = coloured;
  }

  public static Screen out() {
    return new Screen(System.out, hasColour(1));
  }

  public static Screen err() {
    return new Screen(System.err, hasColour(2));
  }

  /** Java's console says only whether input and output are both terminals. */
  public static boolean isTerminal(int descriptor) {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException _) {
      return false;
    }
  }

  /** Continues the current line. */
  public void write(Style style, String text) {
    String safe = Text.plain(text);
    if (safe.isEmpty()) {
      return;
    }
    boolean styled = coloured && style != Style.NORMAL;
    stream.print(styled ? "\u001b[" + style.code + "m" + safe + "\u001b[0m" : safe);
    stream.flush();
    midLine = !safe.endsWith("\n");
  }

  public void line(String text) {
    line(Style.NORMAL, text);
  }

  /** Prints the text on a line of its own. */
  public void line(Style style, String text) {
    endLine();
    write(style, text + "\n");
  }

  public void endLine() {
    if (midLine) {
      write(Style.NORMAL, "\n");
    }
  }

  /** Notes that the terminal echoed the user's Enter. */
  public void lineEntered() {
    midLine = false;
  }

  public void json(JsonNode document) {
    line(Text.json(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(document)));
  }

  public void jsonLine(JsonNode document) {
    line(Text.json(Json.write(document)));
  }

  /** Whether the reader of a pipe has gone. */
  public boolean isClosed() {
    return stream.checkError();
  }

  private static boolean hasColour(int descriptor) {
    return isTerminal(descriptor)
        && System.getenv().getOrDefault("NO_COLOR", "").isEmpty()
        && !"dumb".equals(System.getenv("TERM"));
  }
}
