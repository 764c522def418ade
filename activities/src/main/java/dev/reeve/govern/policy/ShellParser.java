package dev.reeve.govern.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Finds every simple command in bash source, wherever it is nested. It builds no tree, since rules
 * do not care which branch runs, and so it passes some text that bash would refuse to run.
 */
final class ShellParser {
  static final int MAX_NESTING = 32;
  private static final int MAX_COMMANDS = 10_000;

  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)[A-Za-z_]\\w*+(\\[.*])?\\+?=.*");
  private static final Pattern SETS_DIRECTORY = Pattern.compile("(?<![\\w${])(PWD|HOME)\\b");
  private static final Pattern OPEN_SUBSCRIPT = Pattern.compile("\\w++\\[[^]]*+");
  private static final Pattern DESCRIPTOR = Pattern.compile("\\d+|\\{\\w+}");

  /** What closes a list of commands. */
  private enum Until {
    END,
    PARENTHESIS,
    CASE_ITEM
  }

  /** Whether the source may set PWD or HOME, which otherwise hold a directory. */
  private final boolean movesDirectories;

  private final List<CommandDraft> found;
  private final ShellText text;
  private final WordReader words;
  private Redirections redirections;
  private int depth;
  private int substitutions;
  private int openBlocks;

  private ShellParser(
      boolean movesDirectories, String source, List<CommandDraft> found, int depth) {
    this.movesDirectories = movesDirectories;
    this.found = found;
    this.depth = depth;
    text = new ShellText(source);
    words = new WordReader(text, this);
    redirections = new Redirections(text, words, this);
  }

  /**
   * Hands over the commands in the order in which they end.
   *
   * @throws Unparsable after handing over those before the fault, which bash may still run
   */
  static void parse(String source, Consumer<SimpleCommand> commands) {
    List<CommandDraft> found = new ArrayList<>();
    try {
      boolean movesDirectories =
          (source.contains("PWD") || source.contains("HOME"))
              && SETS_DIRECTORY.matcher(source).find();
      new ShellParser(movesDirectories, source, found, 0).list(Until.END);
    } finally {
      found.forEach(draft -> commands.accept(draft.build()));
    }
  }

  private static boolean isAssignment(Word word) {
    return word.text().indexOf('=') > 0 && ASSIGNMENT.matcher(word.text()).matches();
  }

  /** Reads through the parenthesis that closes a substitution. */
  void substitution() {
    Redirections outer = redirections;
    redirections = new Redirections(text, words, this);
    substitutions++;
    nested(() -> list(Until.PARENTHESIS));
    substitutions--;
    if (redirections.awaitsDocument()) {
      throw new Unparsable("a here-document leaves its substitution");
    }
    redirections = outer;
  }

  void script(String source) {
    nested(() -> new ShellParser(movesDirectories, source, found, depth).list(Until.END));
  }

  Word document(String body) {
    return new ShellParser(movesDirectories, body, found, depth + 1).words.readDocument();
  }

  void nested(Runnable reader) {
    if (++depth > MAX_NESTING) {
      throw new Unparsable("it is nested more than " + MAX_NESTING + " deep");
    }
    reader.run();
    depth--;
  }

  boolean movesDirectories() {
    return movesDirectories;
  }

  /** Returns false if "esac" ended it. */
  private boolean list(Until until) {
    int blocksBefore = openBlocks;
    boolean more = true;
    while (more) {
      skipLines();
      if (text.atEnd() && until != Until.END) {
        throw new Unparsable((until == Until.CASE_ITEM ? "a case" : "a (") + " is not closed");
      }
      if (text.atEnd()
          || (until == Until.PARENTHESIS && text.take(")"))
          || (until == Until.CASE_ITEM
              && (text.take(";;&") || text.take(";;") || text.take(";&")))) {
        break;
      }
      if (text.sees("&>") || !(text.take(";") || text.take("&") || text.take("|"))) {
        more = command(until);
      }
    }
    if (openBlocks != blocksBefore) {
      throw new Unparsable("its blocks are not balanced");
    }
    return more;
  }

  private boolean command(Until until) {
    if (text.seesArithmetic()) {
      words.skipArithmetic();
      return true;
    }
    if (text.take("(")) {
      nested(() -> list(Until.PARENTHESIS));
      return true;
    }
    CommandDraft command = new CommandDraft();
    boolean first = true;
    do {
      if (redirections.seesOperator()) {
        redirections.read(command, "");
      } else {
        boolean startsPlain = !text.seesAnyOf("'\"\\");
        Word word = words.read();
        if (first && word.is("esac") && until == Until.CASE_ITEM) {
          return false;
        }
        if (first && !word.quoted() && keyword(word)) {
          return true;
        }
        add(command, word, startsPlain);
      }
      first = false;
      text.skipBlanks();
    } while (words.seesWord() || redirections.seesOperator());
    if (!text.sees("(")) {
      finish(command);
    } else if (command.words.size() != 1 || !takeParentheses()) {
      throw new Unparsable("a ( is out of place");
    }
    return true;
  }

  private void add(CommandDraft command, Word word, boolean startsPlain) {
    if (text.seesAnyOf("<>") && !word.quoted() && DESCRIPTOR.matcher(word.text()).matches()) {
      redirections.read(command, word.text());
      return;
    }
    boolean assigns = startsPlain && isAssignment(word);
    if (!assigns && command.words.isEmpty() && OPEN_SUBSCRIPT.matcher(word.text()).matches()) {
      throw new Unparsable("an array subscript has a space in it");
    }
    (assigns && command.words.isEmpty() ? command.assignments : command.words).add(word);
    if (assigns && word.text().endsWith("=") && text.take("(")) {
      for (skipLines(); !text.take(")"); skipLines()) {
        command.files.add(words.read());
      }
    }
  }

  /** Reads what belongs to a reserved word, if this is one, up to the next command. */
  private boolean keyword(Word word) {
    switch (word.text()) {
      case "then", "elif", "else", "while", "until", "!" -> {}
      case "if", "do", "{" -> openBlocks++;
      case "fi", "done", "}" -> openBlocks--;
      case "for", "select" -> loopHeader();
      case "case" -> nested(this::caseItems);
      case "[[" -> test();
      case "coproc" -> throw new Unparsable("it starts a coprocess");
      case "function" -> {
        nextWord();
        text.skipBlanks();
        takeParentheses();
      }
      case "time" -> {
        text.skipBlanks();
        text.take("-p ");
        text.skipBlanks();
        // With other options it is the program, in a shell that lacks the keyword.
        return !text.sees("-");
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void loopHeader() {
    text.skipBlanks();
    if (text.seesArithmetic()) {
      words.skipArithmetic();
      return;
    }
    CommandDraft header = new CommandDraft();
    String variable = words.read().text();
    // A name in capitals may be one, such as PATH, that changes what other commands do.
    if (variable.length() > 1 && variable.equals(variable.toUpperCase(Locale.ROOT))) {
      header.assignments.add(Word.of(variable + "=" + Word.UNKNOWN));
    }
    skipLines();
    if (text.take("in")) {
      for (text.skipBlanks(); words.seesWord(); text.skipBlanks()) {
        header.files.add(words.read());
      }
    }
    finish(header);
  }

  private void caseItems() {
    nextWord();
    if (!nextWord().is("in")) {
      throw new Unparsable("a case lacks its \"in\"");
    }
    do {
      skipLines();
      boolean opened = text.take("(");
      if (nextWord().is("esac") && !opened) {
        return;
      }
      for (text.skipBlanks(); text.take("|"); text.skipBlanks()) {
        nextWord();
      }
      if (!text.take(")")) {
        throw new Unparsable("a case pattern lacks its )");
      }
    } while (list(Until.CASE_ITEM));
  }

  private void test() {
    CommandDraft test = new CommandDraft();
    while (true) {
      text.skipContinuations();
      if (text.take("\n")) {
        redirections.readDocuments(substitutions > 0);
        continue;
      }
      // A # here is more likely part of a regular expression than the start of a comment.
      if (!words.seesWord() && text.seesAnyOf(" \t&|()<>")) {
        text.next("a [[");
        continue;
      }
      Word word = words.read();
      if (word.is("]]")) {
        finish(test);
        return;
      }
      test.files.add(word);
    }
  }

  /** Passes the "()" of a function's definition. */
  private boolean takeParentheses() {
    int ahead = 1;
    while (text.peek(ahead) == ' ') {
      ahead++;
    }
    return text.take("(" + " ".repeat(ahead - 1) + ")");
  }

  private Word nextWord() {
    skipLines();
    return words.read();
  }

  private void skipLines() {
    for (text.skipBlanks(); text.take("\n"); text.skipBlanks()) {
      redirections.readDocuments(substitutions > 0);
    }
  }

  private void finish(CommandDraft command) {
    if (found.size() >= MAX_COMMANDS) {
      throw new Unparsable("it has more than " + MAX_COMMANDS + " parts");
    }
    if (!command.isEmpty()) {
      found.add(command);
    }
  }
}
