package dev.reeve.resource.brain;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.YamlValue;
import java.util.List;
import java.util.regex.Pattern;

/** A Markdown file, split into the YAML between its two {@code ---} lines and the rest. */
record FrontMatter(YamlValue settings, String body) {
  private static final String DELIMITER = "---";
  private static final Pattern NEAR_DELIMITER =
      Pattern.compile("\\h*[\\p{Pd}+=]{2,}.*|\\p{Pd}\\h*");

  /**
   * Splits {@code source}.
   *
   * @param setting finds a line that was meant as a setting, so that none passes for prose
   */
  static FrontMatter split(TextFile file, String source, Pattern setting) {
    List<String> lines =
        (source.startsWith("\uFEFF") ? source.substring(1) : source).lines().toList();
    int open = 0;
    while (open < lines.size() && lines.get(open).isBlank()) {
      open++;
    }
    int close = -1;
    if (open < lines.size() && isDelimiter(lines.get(open))) {
      close = closingLine(file, lines, open);
    } else if (open < lines.size() && NEAR_DELIMITER.matcher(lines.get(open)).matches()) {
      throw file.error(open + 1, "front matter starts with a line of exactly ---.");
    }
    // Blank lines stand in for what precedes the YAML, so that it keeps its line numbers.
    String yaml =
        close < 0 ? "" : "\n".repeat(open + 1) + String.join("\n", lines.subList(open + 1, close));
    YamlValue settings = YamlValue.parse(file, yaml);
    refuseStraySettings(file, lines, close + 1, setting);
    return new FrontMatter(
        settings, String.join("\n", lines.subList(close + 1, lines.size())).strip());
  }

  private static int closingLine(TextFile file, List<String> lines, int open) {
    for (int i = open + 1; i < lines.size(); i++) {
      if (isDelimiter(lines.get(i))) {
        return i;
      }
    }
    throw file.error(
        open + 1, "the front matter is not closed. End it with a line of exactly ---.");
  }

  /** A code block may show settings as an example, but only in a file that has front matter. */
  private static void refuseStraySettings(
      TextFile file, List<String> lines, int bodyStart, Pattern setting) {
    boolean example = false;
    for (int i = bodyStart; i < lines.size(); i++) {
      String line = lines.get(i);
      if (bodyStart > 0 && line.stripLeading().startsWith("```")) {
        example = !example;
      } else if (!example && setting.matcher(line).find()) {
        throw file.error(
            i + 1,
            "this looks like a setting, but is outside the front matter. Settings go between two"
                + " lines of --- at the very top. If it is prose, reword it, or put it in a ```"
                + " block below the front matter.");
      }
    }
  }

  private static boolean isDelimiter(String line) {
    return line.stripTrailing().equals(DELIMITER);
  }
}
