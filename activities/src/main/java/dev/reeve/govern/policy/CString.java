package dev.reeve.govern.policy;

/** Decodes bash's {@code $'...'} quoting. */
final class CString {
  private static final String ESCAPES = "abeEfnrtv\\'\"?";
  private static final String ESCAPED = "\007\b\033\033\f\n\r\t\013\\'\"?";

  private CString() {}

  /** Reads from after the opening quote through the closing one. */
  static String read(ShellText text) {
    StringBuilder decoded = new StringBuilder();
    while (!text.take("'")) {
      char character = text.next("a '");
      if (character != '\\') {
        decoded.append(character);
      } else if (text.seesAnyOf(ESCAPES)) {
        decoded.append(ESCAPED.charAt(ESCAPES.indexOf(text.next("a '"))));
      } else if (text.seesAnyOf("01234567xuUc")) {
        int code = code(text);
        if (code <= 0 || code > Character.MAX_CODE_POINT) {
          // Bash ends the string at a NUL, as it does in the common IFS=$'\0'.
          if (!text.sees("'")) {
            throw new Unparsable("a $'...' has an unusual escape");
          }
        } else {
          decoded.appendCodePoint(code);
        }
      } else {
        decoded.append(character);
      }
    }
    return decoded.toString();
  }

  private static int code(ShellText text) {
    if (text.take("c")) {
      throw new Unparsable("a $'...' has a control escape");
    }
    if (text.take("x")) {
      return number(text, 16, 2);
    }
    if (text.take("u")) {
      return number(text, 16, 4);
    }
    return text.take("U") ? number(text, 16, 8) : number(text, 8, 3) & 0xff;
  }

  private static int number(ShellText text, int radix, int maxDigits) {
    int number = 0;
    for (int i = 0;
        i < maxDigits && text.peek() < 128 && Character.digit(text.peek(), radix) >= 0;
        i++) {
      number = number * radix + Character.digit(text.next("a '"), radix);
    }
    return number;
  }
}
