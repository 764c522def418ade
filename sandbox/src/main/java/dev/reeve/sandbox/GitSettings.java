package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the few git settings that name a path, without running git on a hostile repository. */
record GitSettings(String text) {
  private static final int SIZE_LIMIT = 1024 * 1024;
  private static final Pattern LINE =
      Pattern.compile(
          "[ \\t]*+(?:\\[([A-Za-z0-9.-]++)(?: ++\"(?:[^\"\\\\]|\\\\.)*+\")?])?[ \\t]*+"
              + "(?:([A-Za-z][A-Za-z0-9-]*+)[ \\t]*+=?(.*+))?.*+",
          Pattern.DOTALL);

  /** Anything but a regular file reads as empty. */
  static GitSettings read(Path file) throws IOException {
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS) || !Files.isReadable(file)) {
      return new GitSettings("");
    }
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      return new GitSettings(new String(in.readNBytes(SIZE_LIMIT), UTF_8).replace("\uFEFF", ""));
    }
  }

  /** Every value of the key, in any subsection. */
  List<String> values(String section, String key) {
    List<String> values = new ArrayList<>();
    String current = "";
    for (String line : text.lines().toList()) {
      Matcher parts = LINE.matcher(line);
      if (!parts.matches()) {
        continue;
      }
      current = parts.group(1) == null ? current : parts.group(1);
      if (section.equalsIgnoreCase(current) && key.equalsIgnoreCase(parts.group(2))) {
        values.add(unquote(parts.group(3).stripLeading()));
      }
    }
    return values;
  }

  private static String unquote(String raw) {
    var value = new StringBuilder();
    boolean quoted = false;
    int significant = 0;
    for (int i = 0; i < raw.length(); i++) {
      char next = raw.charAt(i);
      if (!quoted && (next == '#' || next == ';')) {
        break;
      } else if (next == '"') {
        quoted = !quoted;
      } else {
        value.append(next == '\\' && i + 1 < raw.length() ? raw.charAt(++i) : next);
      }
      if (quoted || !Character.isWhitespace(next)) {
        significant = value.length();
      }
    }
    return value.substring(0, significant);
  }
}
