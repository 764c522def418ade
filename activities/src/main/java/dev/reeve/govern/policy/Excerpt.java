package dev.reeve.govern.policy;

import java.util.regex.Pattern;

/** The start of a text that an agent or a model wrote. */
final class Excerpt {
  private static final Pattern BLANK_OR_CONTROL = Pattern.compile("[\\p{C}\\s]+");

  private Excerpt() {}

  static String of(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    int end = Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length;
    return text.substring(0, end) + "...";
  }

  /** Keeps the end too, where the latest instructions are. */
  static String ends(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    int start = text.length() - length / 2;
    return of(text, length / 2)
        + text.substring(Character.isLowSurrogate(text.charAt(start)) ? start + 1 : start);
  }

  /** Fit to stand in a reason, which is shown on terminals and cards. */
  static String line(String text, int length) {
    return BLANK_OR_CONTROL.matcher(of(text, length)).replaceAll(" ").strip();
  }
}
