package dev.reeve.govern.policy;

import dev.reeve.resource.brain.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The options that a pattern names. Short ones may be grouped in any way: -rf, -fr, -r -f. */
final class Options {
  private static final Pattern SHORT_IN_PATTERN = Pattern.compile("-[A-Za-z]{1,4}\\*?");
  private static final Pattern SHORT_IN_COMMAND = Pattern.compile("[-\\x00][A-Za-z0-9\\x00]*");

  private static final Map<String, Map<String, String>> SYNONYMS =
      Map.of(
          "rm", Map.of("--recursive", "-r", "--force", "-f"),
          "git", Map.of("--force", "-f"));

  /** The letter is zero for an option that has no short form. */
  private record Option(char letter, Glob alone, Glob withValue) {}

  private final String program;
  private final Map<String, String> synonyms;
  private final List<Option> wanted = new ArrayList<>();

  Options(String program, List<String> options) {
    this.program = program;
    this.synonyms = SYNONYMS.getOrDefault(program, Map.of());
    for (String written : options) {
      String option = synonyms.getOrDefault(written.replaceFirst("\\*$", ""), written);
      Glob alone = Glob.stars(written);
      Glob withValue = Glob.stars(written + "=*");
      if (SHORT_IN_PATTERN.matcher(option).matches() && !program.equals("find")) {
        letters(option)
            .chars()
            .filter(Character::isLetter)
            .forEach(letter -> wanted.add(new Option((char) letter, alone, withValue)));
      } else {
        wanted.add(new Option('\0', alone, withValue));
      }
    }
  }

  static boolean isOption(String word) {
    return word.length() > 1 && word.startsWith("-") && !word.equals("--");
  }

  boolean areIn(List<Word> arguments, Match least) {
    return wanted.stream()
        .allMatch(option ->
            arguments.stream()
                .takeWhile(word -> !word.text().equals("--"))
                .anyMatch(word -> has(word, option, least)));
  }

  private boolean has(Word word, Option option, Match least) {
    String shape = synonyms.getOrDefault(word.shape(), word.shape());
    if (option.letter() != 0 && SHORT_IN_COMMAND.matcher(shape).matches()) {
      boolean written = shape.startsWith("-") && letters(shape).indexOf(option.letter()) > 0;
      if (written || (least == Match.MAYBE && !word.isLiteral())) {
        return true;
      }
    }
    // A value counts only where the option is written out, or "$x.txt" might be any option.
    return word.fits(option.alone(), least) || word.fits(option.withValue(), Match.YES);
  }

  private String letters(String option) {
    return program.equals("rm") ? option.replace('R', 'r') : option;
  }
}
