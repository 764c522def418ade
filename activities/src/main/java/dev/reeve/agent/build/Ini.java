package dev.reeve.agent.build;

import java.util.LinkedHashMap;
import java.util.Map;

/** The two dialects of {@code key = value} files. A later line replaces an earlier one. */
final class Ini {
  private Ini() {}

  /** Keys may hold colons, and values may be quoted or followed by a comment. */
  static Map<String, String> npm(String text) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (String line : text.lines().map(String::strip).toList()) {
      int equals = line.indexOf('=');
      if (line.startsWith("[")) {
        break;
      } else if (equals > 0 && !isComment(line)) {
        settings.put(npmWord(line.substring(0, equals)), npmWord(line.substring(equals + 1)));
      }
    }
    return settings;
  }

  /** Keys are {@code section.key}. An indented line continues the value above it. */
  static Map<String, String> python(String text) {
    Map<String, String> settings = new LinkedHashMap<>();
    String section = "";
    String key = null;
    int keyIndent = 0;
    for (String raw : text.lines().filter(it -> !it.isBlank() && !isComment(it.strip())).toList()) {
      String line = raw.strip();
      int indent = raw.length() - raw.stripLeading().length();
      String[] parts = line.split("[=:]", 2);
      if (key != null && indent > keyIndent) {
        settings.merge(key, line, (start, more) -> (start + " " + more).strip());
      } else if (line.startsWith("[") && line.contains("]")) {
        section = line.substring(1, line.indexOf(']'));
        key = null;
      } else if (parts.length == 2) {
        key = section + "." + parts[0].strip().replace('_', '-');
        keyIndent = indent;
        settings.put(key, parts[1].strip());
      }
    }
    return settings;
  }

  private static boolean isComment(String line) {
    return line.startsWith("#") || line.startsWith(";");
  }

  private static String npmWord(String text) {
    String word = text.strip();
    return word.matches("\".*\"|'.*'")
        ? word.substring(1, word.length() - 1)
        : word.split("[;#]", 2)[0].strip();
  }
}
