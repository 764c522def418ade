package dev.reeve.resource.brain;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.Verdict.Effect;
import java.util.ArrayList;
import java.util.List;

/**
 * The words of a command rule, without their quotes.
 *
 * @param open whether further arguments may follow. They may unless the rule is an allow that does
 *     not end in a star
 */
public record CommandPattern(List<Glob> words, boolean open) {
  private static final String STAR = "*";

  public static CommandPattern parse(String text, Effect effect) {
    if (text.endsWith(":*")) {
      throw invalid(
          "end the pattern with \" *\" for any arguments. If the colon is meant, quote it.");
    }
    List<String> words = split(text);
    if (words.isEmpty() || words.getFirst().isEmpty()) {
      throw invalid("start with the program's name.");
    }
    if (effect != Effect.ALLOW && words.getFirst().contains("=") && !text.startsWith(STAR)) {
      throw invalid("start with the program's name. Assignments before it are skipped.");
    }
    return new CommandPattern(
        words.stream().map(Glob::stars).toList(),
        effect != Effect.ALLOW || words.getLast().endsWith(STAR));
  }

  public boolean matchesEverything() {
    return words.size() == 1 && endsInLoneStar();
  }

  /** The words that must be there: a last star that stands alone may match none. */
  public List<Glob> required() {
    return endsInLoneStar() ? words.subList(0, words.size() - 1) : words;
  }

  /** Whether this matches every command that is written as {@code other} is. */
  boolean covers(CommandPattern other) {
    List<Glob> mine = required();
    List<Glob> theirs = other.required();
    if (open ? theirs.size() < mine.size() : other.open || theirs.size() != mine.size()) {
      return false;
    }
    for (int i = 0; i < mine.size(); i++) {
      if (!mine.get(i).matches(theirs.get(i).toString())) {
        return false;
      }
    }
    return true;
  }

  private boolean endsInLoneStar() {
    return words.getLast().toString().equals(STAR);
  }

  private static List<String> split(String text) {
    List<String> words = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      if (isSpace(text.charAt(at))) {
        at++;
        continue;
      }
      StringBuilder word = new StringBuilder();
      while (at < text.length() && !isSpace(text.charAt(at))) {
        char next = text.charAt(at++);
        if (next == '\'' || next == '"') {
          int end = text.indexOf(next, at);
          if (end < 0) {
            throw invalid("a quote is not closed.");
          }
          word.append(text, at, end);
          at = end + 1;
        } else {
          refuseSyntax(next);
          word.append(next == '\\' && at < text.length() ? text.charAt(at++) : next);
        }
      }
      words.add(word.toString());
    }
    return words;
  }

  private static void refuseSyntax(char character) {
    if ("|&;<>()`$^\n".indexOf(character) >= 0) {
      throw invalid(
          "a rule sees one simple command at a time, and * is its only wildcard, so this can never"
              + " match. Write a rule for each program, and a path rule for a redirection.");
    }
    if ("\u2018\u2019\u201C\u201D\u2013\u2014".indexOf(character) >= 0) {
      throw invalid("replace the typographic quote or dash with a plain one.");
    }
  }

  private static boolean isSpace(char character) {
    return character == '\t' || Character.isSpaceChar(character);
  }

  private static Failure invalid(String problem) {
    return Failure.invalid("invalid_pattern", problem);
  }
}
