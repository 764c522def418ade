package dev.reeve.base.text;

/** Text for a POSIX shell. */
public final class ShellWords {
  private ShellWords() {}

  /** One word that means exactly this text. */
  public static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
