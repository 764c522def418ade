package dev.reeve.base.text;

import java.util.function.IntFunction;

/** The characters that a reader would not see, or that reorder what they see. */
public final class Hidden {
  private Hidden() {}

  /** For deciding on: drops nothing, and spells out each of them. */
  public static String spelledOut(String text) {
    return replace(text, "<U+%04X>"::formatted);
  }

  public static String replace(String text, IntFunction<String> replacement) {
    var result = new StringBuilder(text.length());
    text.codePoints()
        .forEach(character -> {
          if (isHidden(character)) {
            result.append(replacement.apply(character));
          } else {
            result.appendCodePoint(character);
          }
        });
    return result.toString();
  }

  private static boolean isHidden(int character) {
    return switch (Character.getType(character)) {
      case Character.CONTROL -> character != '\n' && character != '\t';
      case Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.SURROGATE ->
          true;
      default -> false;
    };
  }
}
