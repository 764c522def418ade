package dev.reeve.base.text;

import java.util.regex.Pattern;

/** Part of a text that is too long to show whole. None is cut inside a surrogate pair. */
public final class Excerpt {
  private static final Pattern BLANK_OR_CONTROL = Pattern.compile("[\\p{C}\\s]+");

  private Excerpt() {}

  /** At most {@code length} characters from the text's two ends, around a note on its own line. */
  public static String of(String text, int length, String note) {
    return ends(text, length, "\n[" + note + "]\n");
  }

  /** The same around any {@code gap}. */
  public static String ends(String text, int length, String gap) {
    return text.length() <= length ? text : head(text, length / 2) + gap + tail(text, length / 2);
  }

  /** The text's start, fit to stand in a reason, which is shown on terminals and cards. */
  public static String line(String text, int length) {
    String start = text.length() <= length ? text : head(text, length) + "...";
    return BLANK_OR_CONTROL.matcher(start).replaceAll(" ").strip();
  }

  private static String head(String text, int length) {
    return text.substring(0, splitsPair(text, length) ? length - 1 : length);
  }

  private static String tail(String text, int length) {
    int start = text.length() - length;
    return text.substring(splitsPair(text, start) ? start + 1 : start);
  }

  private static boolean splitsPair(String text, int index) {
    return index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index));
  }
}
