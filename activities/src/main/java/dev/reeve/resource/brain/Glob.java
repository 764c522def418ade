package dev.reeve.resource.brain;

import dev.reeve.base.failure.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** A wildcard pattern. Matching takes at most the product of the two lengths. */
public final class Glob {
  private final String source;

  /** The runs of single-character tests that the stars separate. */
  private final List<List<IntPredicate>> runs = new ArrayList<>();

  private Glob(String source, boolean classes) {
    this.source = source;
    runs.add(new ArrayList<>());
    int at = 0;
    while (at < source.length()) {
      char next = source.charAt(at++);
      if (next == '*') {
        runs.add(new ArrayList<>());
      } else if (classes && next == '?') {
        runs.getLast().add(_ -> true);
      } else if (classes && next == '[') {
        int end = source.indexOf(']', at + 1);
        if (end < 0) {
          throw Failure.invalid(
              "invalid_pattern", "a [ is not closed. Write \\[ for the character.");
        }
        runs.getLast().add(characterClass(source.substring(at, end)));
        at = end + 1;
      } else {
        char literal = classes && next == '\\' && at < source.length() ? source.charAt(at++) : next;
        runs.getLast().add(character -> character == literal);
      }
    }
  }

  /** Only {@code *} is special. */
  public static Glob stars(String source) {
    return new Glob(source, false);
  }

  /** With {@code ?}, {@code [a-z]} and backslash escapes too. */
  static Glob fileName(String source) {
    return new Glob(source, true);
  }

  public boolean matches(String text) {
    List<IntPredicate> first = runs.getFirst();
    if (runs.size() == 1) {
      return text.length() == first.size() && fits(first, text, 0);
    }
    int at = first.size();
    int end = text.length() - runs.getLast().size();
    if (at > end || !fits(first, text, 0) || !fits(runs.getLast(), text, end)) {
      return false;
    }
    for (List<IntPredicate> run : runs.subList(1, runs.size() - 1)) {
      while (at + run.size() <= end && !fits(run, text, at)) {
        at++;
      }
      at += run.size();
    }
    return at <= end;
  }

  /** Whether some text matches both. For patterns made by {@link #stars}. */
  public boolean overlaps(Glob other) {
    if (runs.size() == 1 || other.runs.size() == 1) {
      return runs.size() == 1 ? other.matches(source) : matches(other.source);
    }
    int head = Math.min(runs.getFirst().size(), other.runs.getFirst().size());
    int tail = Math.min(runs.getLast().size(), other.runs.getLast().size());
    return source.regionMatches(0, other.source, 0, head)
        && source.regionMatches(
            source.length() - tail, other.source, other.source.length() - tail, tail);
  }

  @Override
  public String toString() {
    return source;
  }

  private static boolean fits(List<IntPredicate> run, String text, int at) {
    for (int i = 0; i < run.size(); i++) {
      if (!run.get(i).test(text.charAt(at + i))) {
        return false;
      }
    }
    return true;
  }

  private static IntPredicate characterClass(String members) {
    boolean negated = members.startsWith("!") || members.startsWith("^");
    return character -> {
      int at = negated ? 1 : 0;
      while (at < members.length()) {
        int last = at + 2 < members.length() && members.charAt(at + 1) == '-' ? at + 2 : at;
        if (members.charAt(at) <= character && character <= members.charAt(last)) {
          return !negated;
        }
        at = last + 1;
      }
      return negated;
    };
  }
}
