package dev.reeve.govern.policy;

import dev.reeve.govern.policy.Word.Spread;

/** Collects the characters of a word, and notes what in it the shell would expand. */
final class WordBuilder {
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder shape = new StringBuilder();
  private Spread spread = Spread.ONE;
  private boolean quoted;
  private int openBracket = -1;
  private int openBrace = -1;
  private boolean braceHasList;

  void quoted(CharSequence characters) {
    quoted = true;
    text.append(characters);
    shape.append(characters);
  }

  void quoted(char character) {
    quoted = true;
    text.append(character);
    shape.append(character);
  }

  void unquoted(char character) {
    boolean range = character == '.' && !text.isEmpty() && text.charAt(text.length() - 1) == '.';
    text.append(character);
    shape.append(character);
    int last = shape.length() - 1;
    if (character == '*' || character == '?') {
      expandsFrom(last);
    } else if (character == '[' && openBracket < 0) {
      openBracket = last;
    } else if (character == ']' && openBracket >= 0) {
      expandsFrom(openBracket);
    } else if (character == '{' && openBrace < 0) {
      openBrace = last;
    } else if ((character == ',' || range) && openBrace >= 0) {
      braceHasList = true;
    } else if (character == '}' && braceHasList) {
      expandsFrom(openBrace);
    }
  }

  /** The result of an expansion, which the shell splits into words unless it is quoted. */
  void unknown(boolean splits) {
    text.append(Word.UNKNOWN);
    shape.append(Word.UNKNOWN);
    if (splits) {
      spread = Spread.ANYTHING;
    }
  }

  boolean endsWithAnyOf(String characters) {
    return !text.isEmpty() && characters.indexOf(text.charAt(text.length() - 1)) >= 0;
  }

  Word build() {
    return new Word(text.toString(), shape.toString(), spread, quoted);
  }

  /** An opening stays noted, so a later closing widens the unknown stretch to cover nesting. */
  private void expandsFrom(int start) {
    shape.setLength(Math.min(start, shape.length()));
    openBracket = Math.min(openBracket, shape.length());
    openBrace = Math.min(openBrace, shape.length());
    shape.append(Word.UNKNOWN);
    if (spread == Spread.ONE) {
      spread = Spread.ALIKE;
    }
  }
}
