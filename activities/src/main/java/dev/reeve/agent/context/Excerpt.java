package dev.reeve.agent.context;

/** The two ends of a text that is too long to show whole. */
public final class Excerpt {
  private Excerpt() {}

  /**
   * At most {@code length} characters of the text, never split inside a surrogate pair, around a
   * note.
   */
  public static String of(String text, int length, String note) {
    if (text.length() <= length) {
      return text;
    }
    int headEnd = length / 2;
    int tailStart = text.length() - length / 2;
    headEnd -= headEnd > 0 && Character.isLowSurrogate(text.charAt(headEnd)) ? 1 : 0;
    tailStart +=
        tailStart < text.length() && Character.isLowSurrogate(text.charAt(tailStart)) ? 1 : 0;
    return text.substring(0, headEnd) + "\n[" + note + "]\n" + text.substring(tailStart);
  }
}
