package dev.reeve.agent.context;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.List;

/** What a {@code SKILL.md} says of itself. */
record Skill(String name, String description) {
  private static final int LONGEST_NAME = 64;
  private static final int LONGEST_DESCRIPTION = 400;
  private static final CharMatcher BLANK =
      CharMatcher.whitespace().or(CharMatcher.javaIsoControl());

  /** Reads line by line, since many of these files are not valid YAML and still meant well. */
  static Skill parse(String directory, String text) {
    List<String> lines = text.strip().lines().toList();
    boolean hasFrontMatter = !lines.isEmpty() && lines.getFirst().strip().equals("---");
    List<String> front =
        hasFrontMatter
            ? lines.stream().skip(1).takeWhile(line -> !line.strip().equals("---")).toList()
            : List.of();
    String name = field(front, "name");
    String description = field(front, "description");
    if (description.isEmpty()) {
      description =
          lines.stream()
              .skip(hasFrontMatter ? front.size() + 2 : 0)
              .filter(line -> !line.isBlank())
              .findFirst()
              .orElse("");
    }
    return new Skill(
        oneLine(name.isEmpty() ? directory : name, LONGEST_NAME),
        oneLine(description, LONGEST_DESCRIPTION));
  }

  private static String field(List<String> front, String key) {
    List<String> rest =
        front.stream()
            .dropWhile(line -> !line.regionMatches(true, 0, key + ":", 0, key.length() + 1))
            .toList();
    if (rest.isEmpty()) {
      return "";
    }
    String first = rest.getFirst().substring(key.length() + 1).strip();
    String continued =
        rest.stream()
            .skip(1)
            .takeWhile(line -> line.isEmpty() || BLANK.matches(line.charAt(0)))
            .collect(joining(" "));
    String value = (first.replaceFirst("^[|>][+-]?$", "") + " " + continued).strip();
    return value.matches("\".*\"|'.*'") ? value.substring(1, value.length() - 1) : value;
  }

  static String oneLine(String text, int longest) {
    String cut = Ascii.truncate(BLANK.trimAndCollapseFrom(text, ' '), longest, "...");
    return cut.replaceAll("\\p{Cs}", "");
  }
}
