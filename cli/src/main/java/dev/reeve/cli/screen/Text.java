package dev.reeve.cli.screen;

import dev.reeve.base.text.Hidden;
import java.util.regex.Pattern;

/** Makes text from models, tools and other users safe to put on a terminal. */
public final class Text {
  private static final Pattern COLOUR_CODE = Pattern.compile("\u001b\\[[0-9;]{0,32}[mK]");
  private static final int NON_JOINER = 0x200c;
  private static final int JOINER = 0x200d;

  private Text() {}

  /** For reading: drops whatever could steer the terminal or reorder the text. */
  public static String plain(String text) {
    return Hidden.replace(
        COLOUR_CODE.matcher(text).replaceAll(""),
        // Emoji and several scripts are spelt with the joiners.
        hidden -> hidden == JOINER || hidden == NON_JOINER ? Character.toString(hidden) : "");
  }

  /** For deciding on: drops nothing, and spells out each character that would not be seen. */
  public static String exact(String text) {
    return Hidden.spelledOut(text);
  }

  /** The same JSON document, with each hidden character as an escape. */
  static String json(String document) {
    return Hidden.replace(
        document,
        hidden -> {
          var escapes = new StringBuilder();
          for (char unit : Character.toChars(hidden)) {
            escapes.append("\\u%04x".formatted((int) unit));
          }
          return escapes.toString();
        });
  }

  /** One exact line of at most so many characters, which ends in an ellipsis if it was cut. */
  public static String brief(String text, int limit) {
    return cut(exact(text).strip().replace("\n", " ↵ ").replace('\t', ' '), limit);
  }

  static String cut(String line, int limit) {
    return line.codePointCount(0, line.length()) <= limit
        ? line
        : line.substring(0, line.offsetByCodePoints(0, limit - 1)) + "…";
  }

  public static String count(long number, String noun) {
    return "%,d %s%s".formatted(number, noun, number == 1 ? "" : "s");
  }
}
