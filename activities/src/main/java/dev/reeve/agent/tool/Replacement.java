package dev.reeve.agent.tool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import java.util.regex.Pattern;

/** An edit made on bytes, held one to a char, so that all it does not touch stays as it was. */
record Replacement(String oldText, String newText, boolean everywhere) {
  private static final Pattern BARE_LINE_FEED = Pattern.compile("(?<!\r)\n");

  byte[] applyTo(byte[] file) {
    String content = new String(file, ISO_8859_1);
    String sought = new String(oldText.getBytes(UTF_8), ISO_8859_1);
    String substitute = new String(newText.getBytes(UTF_8), ISO_8859_1);
    // Models write LF whatever the file uses.
    if (content.contains("\r\n")
        && (!BARE_LINE_FEED.matcher(content).find() || !content.contains(sought))) {
      sought = BARE_LINE_FEED.matcher(sought).replaceAll("\r\n");
      substitute = BARE_LINE_FEED.matcher(substitute).replaceAll("\r\n");
    }
    int first = content.indexOf(sought);
    if (first < 0) {
      throw Failure.invalid(
          "text_not_found",
          "old_text is not in the file. Read the file, and copy the text with its white space.");
    }
    int second = content.indexOf(sought, first + 1);
    if (second >= 0 && !everywhere) {
      throw Failure.invalid(
          "text_ambiguous",
          "old_text occurs more than once, first at lines %d and %d. Include more of the text around it, or set replace_all."
              .formatted(lineOf(content, first), lineOf(content, second)));
    }
    long size = content.length();
    for (int at = first; at >= 0; at = content.indexOf(sought, at + sought.length())) {
      size += substitute.length() - sought.length();
    }
    if (size > JailedFiles.SIZE_LIMIT) {
      throw Failure.tooLarge("file_too_large", "The edited file would be larger than 16 MiB.");
    }
    return content.replace(sought, substitute).getBytes(ISO_8859_1);
  }

  private static long lineOf(String content, int index) {
    return 1 + content.chars().limit(index).filter(next -> next == '\n').count();
  }
}
