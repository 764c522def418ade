package dev.reeve.base.text;

import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** The characters that a reader would not see, or that reorder what they see. */
public final class Hidden {
  /**
   * Spaces that a shell takes for letters, blank letters and marks, and variation selectors other
   * than an emoji's. They do no harm in prose.
   */
  private static final Pattern BLANK =
      Pattern.compile(
          "[\\p{Zs}&&[^ ]]|(?<=^|\\p{ASCII}|\\uFE0E|\\uFE0F)[\\uFE0E\\uFE0F]"
              + "|[\\u034F\\u115F\\u1160\\u17B4\\u17B5\\u180B-\\u180F\\u2800\\u3164\\uFE00-\\uFE0D"
              + "\\uFFA0\\x{E0000}-\\x{E0FFF}]");

  private Hidden() {}

  /** For deciding on: drops nothing, and spells out each of them. */
  public static String spelledOut(String text) {
    IntFunction<String> spelling = "<U+%04X>"::formatted;
    return BLANK
        .matcher(replace(text, spelling))
        .replaceAll(blank -> spelling.apply(blank.group().codePointAt(0)));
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
