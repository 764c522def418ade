package dev.reeve.govern.policy;

import java.util.List;

/** Reads words, and hands the commands that are substituted in them to the parser. */
final class WordReader {
  private static final String ENDS_WORD = " \t\n;&|()<>";
  private static final String NAME =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  private static final List<String> DIRECTORIES = List.of("PWD", "HOME");

  private final ShellText text;
  private final ShellParser parser;

  WordReader(ShellText text, ShellParser parser) {
    this.text = text;
    this.parser = parser;
  }

  boolean seesWord() {
    return !text.atEnd() && (!text.seesAnyOf(ENDS_WORD) || text.sees("<(") || text.sees(">("));
  }

  Word read() {
    if (!seesWord()) {
      throw new Unparsable(text.atEnd() ? "it ends too soon" : "a word is missing");
    }
    WordBuilder word = new WordBuilder();
    while (true) {
      if (text.take("<(") || text.take(">(")) {
        parser.substitution();
        word.quoted("/dev/fd/" + Word.UNKNOWN);
      } else if (text.sees("(") && !text.sees("()") && word.endsWithAnyOf("?*+@!")) {
        text.take("(");
        parser.nested(() -> skipEnclosed('(', ')', false));
        word.unknown(true);
      } else if (text.atEnd() || text.seesAnyOf(ENDS_WORD)) {
        return word.build();
      } else {
        unquoted(text.next("a word"), word);
      }
    }
  }

  /** The whole text, as the body of a here-document that expands. */
  Word readDocument() {
    WordBuilder word = new WordBuilder();
    while (!text.atEnd()) {
      expanding(text.next("a here-document"), word, "$`\\");
    }
    return word.build();
  }

  void skipArithmetic() {
    text.take("((");
    parser.nested(() -> skipEnclosed('(', ')', true));
    if (!text.take(")")) {
      throw new Unparsable("a (( is not closed by ))");
    }
  }

  private void unquoted(char character, WordBuilder word) {
    switch (character) {
      case '\\' -> {
        if (!text.take("\n")) {
          word.quoted(text.atEnd() ? '\\' : text.next("an escape"));
        }
      }
      case '\'' -> word.quoted(text.through('\''));
      case '"' -> doubleQuoted(word);
      case '`' -> backticks(word, false);
      case '$' -> dollar(word, false);
      case Word.UNKNOWN -> word.unknown(true);
      default -> word.unquoted(character);
    }
  }

  private void doubleQuoted(WordBuilder word) {
    word.quoted("");
    while (!text.take("\"")) {
      expanding(text.next("a \""), word, "$`\\\"");
    }
  }

  private void expanding(char character, WordBuilder word, String escapable) {
    if (character == '$') {
      dollar(word, true);
    } else if (character == '`') {
      backticks(word, escapable.contains("\""));
    } else if (character != '\\') {
      word.quoted(character);
    } else if (!text.take("\n")) {
      word.quoted(text.seesAnyOf(escapable) ? text.next("an escape") : character);
    }
  }

  private void dollar(WordBuilder word, boolean quoted) {
    text.skipContinuations();
    if (!quoted && text.take("'")) {
      word.quoted(CString.read(text));
    } else if (!quoted && text.take("\"")) {
      doubleQuoted(word);
    } else if (takeDirectory()) {
      word.quoted("/" + Word.UNKNOWN);
    } else if (text.seesArithmetic()) {
      skipArithmetic();
      word.unknown(false);
    } else if (text.take("(")) {
      parser.substitution();
      word.unknown(!quoted);
    } else if (text.take("{")) {
      word.unknown(parameter(quoted) || !quoted);
    } else if (text.take("[")) {
      parser.nested(() -> skipEnclosed('[', ']', true));
      word.unknown(false);
    } else if (text.seesAnyOf("@*#?-$!0123456789")) {
      word.unknown(text.next("a parameter") == '@' || !quoted);
    } else if (text.seesAnyOf(NAME)) {
      while (text.seesAnyOf(NAME)) {
        text.next("a name");
      }
      word.unknown(!quoted);
    } else {
      word.unquoted('$');
    }
  }

  /** Passes an expansion that gives one absolute path, and so no option or subcommand. */
  private boolean takeDirectory() {
    if (text.take("(pwd)")) {
      parser.script("pwd");
      return true;
    }
    for (String name : DIRECTORIES) {
      boolean bare = text.sees(name) && NAME.indexOf(text.peek(name.length())) < 0;
      if ((bare || text.sees("{" + name + "}")) && !parser.movesDirectories()) {
        return text.take(bare ? name : "{" + name + "}");
      }
    }
    return false;
  }

  /** Passes the rest of a {@code ${...}}, and says whether it may be a whole array. */
  private boolean parameter(boolean quoted) {
    if (text.seesAnyOf(" \t\n|")) {
      throw new Unparsable("a ${ starts a command");
    }
    WordBuilder inside = new WordBuilder();
    parser.nested(() -> {
      while (!text.take("}")) {
        enclosed(text.next("a ${"), inside, quoted);
      }
    });
    return inside.build().text().contains("@");
  }

  private void skipEnclosed(char opener, char closer, boolean quoted) {
    WordBuilder ignored = new WordBuilder();
    int open = 1;
    while (open > 0) {
      char character = text.next("a " + opener);
      open += character == opener ? 1 : character == closer ? -1 : 0;
      enclosed(character, ignored, quoted);
    }
  }

  /** Within quotes or arithmetic, single quotes still pair up, but stop no expansion. */
  private void enclosed(char character, WordBuilder word, boolean quoted) {
    if (quoted && character == '\'') {
      parser.document(text.through('\''));
    } else if (quoted && character == '$' && !text.sees("'")) {
      dollar(word, true);
    } else if (!quoted && (character == '<' || character == '>') && text.take("(")) {
      parser.substitution();
    } else {
      unquoted(character, word);
    }
  }

  private void backticks(WordBuilder word, boolean quoted) {
    StringBuilder script = new StringBuilder();
    while (!text.take("`")) {
      char character = text.next("a `");
      boolean escape = character == '\\' && text.seesAnyOf(quoted ? "$`\\\"" : "$`\\");
      script.append(escape ? text.next("a `") : character);
    }
    parser.script(script.toString());
    word.unknown(!quoted);
  }
}
