package dev.reeve.govern.policy;

import dev.reeve.resource.brain.Glob;

/**
 * One shell word, without its quotes and escapes.
 *
 * @param text with {@link #UNKNOWN} for each expansion
 * @param shape with {@link #UNKNOWN} for each glob and brace list too
 * @param quoted whether any of it was quoted or escaped
 */
record Word(String text, String shape, Spread spread, boolean quoted) {
  /** Stands for any text. No real argument can hold it. */
  static final char UNKNOWN = '\0';

  static final Word ANY_WORDS = new Word("\0", "\0", Spread.ANYTHING, false);

  /** How many arguments the word becomes. */
  enum Spread {
    ONE,
    /** Any number, each of this shape. */
    ALIKE,
    /** Any number, of any shape, as after an expansion outside quotes. */
    ANYTHING
  }

  static Word of(String text) {
    return new Word(text, text, Spread.ONE, true);
  }

  static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  String baseName() {
    return baseName(shape);
  }

  boolean isLiteral() {
    return shape.indexOf(UNKNOWN) < 0;
  }

  boolean isMany() {
    return spread != Spread.ONE;
  }

  boolean is(String keyword) {
    return !quoted && text.equals(keyword);
  }

  /** Whether it is sure to match, or with {@link Match#MAYBE}, whether it could. */
  boolean fits(Glob glob, Match least) {
    if (glob.matches(text)) {
      return true;
    }
    return least == Match.MAYBE
        && !isLiteral()
        && (spread == Spread.ANYTHING || glob.overlaps(Glob.stars(shape.replace(UNKNOWN, '*'))));
  }

  /** For a placeholder that a program such as xargs fills in. */
  Word replace(String placeholder, String with) {
    return new Word(
        text.replace(placeholder, with), shape.replace(placeholder, with), spread, quoted);
  }
}
