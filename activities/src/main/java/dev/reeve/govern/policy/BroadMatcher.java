package dev.reeve.govern.policy;

import dev.reeve.resource.brain.CommandPattern;
import dev.reeve.resource.brain.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The reading for a deny or an ask: the program from any directory, the options in any order, and
 * the other words in their order with anything between and after them.
 */
final class BroadMatcher implements CommandMatcher {
  private static final Pattern SUBCOMMAND = Pattern.compile("[a-z][a-z-]*\\*?");

  private final Glob program;

  private final Glob line;
  private final Options options;
  private final List<Glob> operands = new ArrayList<>();
  private final boolean floating;
  private final boolean endsInStar;
  private final int subcommands;

  BroadMatcher(CommandPattern pattern) {
    List<String> words = pattern.words().stream().map(Glob::toString).toList();
    String name = Word.baseName(words.getFirst());
    floating = words.getFirst().startsWith("*") && !words.getFirst().contains("/");
    endsInStar = words.getLast().endsWith("*");
    // For "scripts/*", the directory is all that the pattern says.
    boolean byDirectory = !floating && name.startsWith("*");
    program =
        Glob.stars(
            floating ? "*" : byDirectory ? "*" + words.getFirst().replaceFirst("^\\./", "") : name);
    line = Glob.stars(String.join(" ", words));
    List<String> arguments = words.subList(floating ? 0 : 1, words.size());
    options = new Options(name, arguments.stream().filter(Options::isOption).toList());
    for (String word : arguments) {
      if (!Options.isOption(word) && !word.equals("*") && !word.equals("--")) {
        operands.add(Glob.stars(word));
      }
    }
    subcommands =
        (int)
            arguments.stream()
                .takeWhile(SUBCOMMAND.asMatchPredicate())
                .limit(Subcommands.depth(name))
                .count();
  }

  @Override
  public Match match(Part part) {
    List<Word> words = part.command().words();
    if (floating && line.matches(part.command().line())) {
      return Match.YES;
    }
    if (part.isObscure()) {
      return Match.MAYBE;
    }
    if (words.isEmpty() || !isProgram(words.getFirst())) {
      return Match.NO;
    }
    List<Word> arguments = floating ? words : words.subList(1, words.size());
    if (fits(arguments, Match.YES)) {
      return Match.YES;
    }
    return arguments.stream().anyMatch(word -> !word.isLiteral()) && fits(arguments, Match.MAYBE)
        ? Match.MAYBE
        : Match.NO;
  }

  private boolean isProgram(Word word) {
    return program.matches(program.toString().contains("/") ? word.text() : word.baseName());
  }

  private boolean fits(List<Word> arguments, Match least) {
    return hasOperands(arguments, least)
        && options.areIn(arguments, isSoleOperand(arguments) ? Match.YES : least);
  }

  /** In {@code rm -f "$file"} the one unknown word is the file, or else nothing is removed. */
  private boolean isSoleOperand(List<Word> arguments) {
    List<Word> rest =
        arguments.stream()
            .filter(word -> !word.isLiteral() || !Options.isOption(word.text()))
            .toList();
    return endsInStar && rest.size() == 1 && !rest.getFirst().isMany();
  }

  private boolean hasOperands(List<Word> arguments, Match least) {
    int at = 0;
    for (int i = 0; i < operands.size(); i++) {
      Glob operand = operands.get(i);
      if (i < subcommands) {
        at = Subcommands.find(program.toString(), operand, arguments, at, least);
      } else {
        while (at < arguments.size() && !arguments.get(at).fits(operand, least)) {
          at++;
        }
      }
      if (at == arguments.size()) {
        return false;
      }
      at += least == Match.MAYBE && arguments.get(at).isMany() ? 0 : 1;
    }
    return true;
  }
}
