package dev.reeve.govern.policy;

/** A position in shell source. */
final class ShellText {
  /** What {@link #peek} gives at the end. */
  static final int END = -1;

  private static final int LONGEST_ARITHMETIC = 2_000;

  private final String source;
  private int at;

  ShellText(String source) {
    this.source = source;
  }

  boolean atEnd() {
    return at >= source.length();
  }

  int peek() {
    return peek(0);
  }

  int peek(int ahead) {
    return at + ahead < source.length() ? source.charAt(at + ahead) : END;
  }

  boolean sees(String text) {
    return source.startsWith(text, at);
  }

  boolean seesAnyOf(String characters) {
    return !atEnd() && characters.indexOf(peek()) >= 0;
  }

  boolean take(String text) {
    boolean seen = sees(text);
    at += seen ? text.length() : 0;
    return seen;
  }

  /** The next character, which must exist because {@code unclosed} is still open. */
  char next(String unclosed) {
    if (atEnd()) {
      throw new Unparsable(unclosed + " is not closed");
    }
    return source.charAt(at++);
  }

  /** The text before the next {@code closer}, which is passed. */
  String through(char closer) {
    int end = source.indexOf(closer, at);
    if (end < 0) {
      throw new Unparsable("a " + closer + " is not closed");
    }
    String text = source.substring(at, end);
    at = end + 1;
    return text;
  }

  /** The rest of the line, short of its newline. */
  String restOfLine() {
    int end = source.indexOf('\n', at);
    String line = source.substring(at, end < 0 ? source.length() : end);
    at += line.length();
    return line;
  }

  void skipContinuations() {
    while (sees("\\\n")) {
      at += 2;
    }
  }

  /** Passes blanks and a comment, but no newline. */
  void skipBlanks() {
    do {
      skipContinuations();
    } while (take(" ") || take("\t"));
    if (sees("#")) {
      restOfLine();
    }
  }

  /** As in bash, "((" starts arithmetic only if its inner parenthesis is closed by "))". */
  boolean seesArithmetic() {
    if (!sees("((")) {
      return false;
    }
    int open = 0;
    for (int ahead = 1; peek(ahead) != END && ahead < LONGEST_ARITHMETIC; ahead++) {
      open += peek(ahead) == '(' ? 1 : peek(ahead) == ')' ? -1 : 0;
      if (open == 0) {
        return peek(ahead + 1) == ')';
      }
    }
    throw new Unparsable("a (( is not closed, or is too long");
  }
}
