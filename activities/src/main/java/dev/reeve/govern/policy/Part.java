package dev.reeve.govern.policy;

import dev.reeve.base.text.Excerpt;

/**
 * One thing that a command line runs, as rules see it.
 *
 * @param problem why the text could not be parsed, if it could not
 */
record Part(Kind kind, SimpleCommand command, String problem) {
  static final Part EMPTY = new Part(Kind.PLAIN, SimpleCommand.EMPTY, "");

  private static final int LONGEST_SHOWN = 120;

  enum Kind {
    PLAIN,
    /** Does nothing but run other parts, so a rule may stop it but need not allow it. */
    TRANSPARENT,
    /** Stands for whatever its command goes on to run. */
    UNKNOWN,
    UNPARSED
  }

  boolean isObscure() {
    return kind == Kind.UNKNOWN || kind == Kind.UNPARSED;
  }

  String shown() {
    String line = Excerpt.line(command.line().replace("\0", "$(...)"), LONGEST_SHOWN);
    return line.isEmpty() ? "this" : "`" + line + "`";
  }

  String doubt() {
    return switch (kind) {
      case UNPARSED -> "the command cannot be parsed: " + problem;
      case UNKNOWN -> "what " + shown() + " runs is not known in advance";
      case PLAIN, TRANSPARENT -> "the arguments of " + shown() + " are not known in advance";
    };
  }
}
