package dev.reeve.agent.codex;

import static dev.reeve.agent.codex.BuiltInCalls.quoted;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.journal.ToolCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads OpenAI's {@code apply_patch} format as calls of the built-in tools. The CLI's own reader is
 * lenient, so whatever the two might read differently is refused.
 */
public final class Patches {
  private static final int MOST_CALLS = 500;
  private static final String END_OF_FILE = "*** End of File";
  private static final String MOVE = "*** Move to: ";
  private static final Pattern HEADER = Pattern.compile("\\*\\*\\* (Add|Update|Delete) File: (.*)");
  private static final Pattern INDENTED_MARKER =
      Pattern.compile(
          "\\p{IsWhite_Space}+\\*\\*\\* (Add File|Update File|Delete File|Move to|End Patch)");

  private static final Pattern UNCLEAR_PATH =
      Pattern.compile("^$|^~|^file:|^\\p{IsWhite_Space}|\\p{IsWhite_Space}$|\\p{Cc}");

  private final Deque<String> lines;
  private final List<ToolCall> calls = new ArrayList<>();

  private Patches(String patch) {
    lines = new ArrayDeque<>(List.of(patch.strip().split("\r?\n", -1)));
  }

  /**
   * A new file is a {@code write_file}, each hunk an {@code edit_file}, and a deletion or a move
   * the {@code shell} command that does it.
   *
   * @throws Failure {@code bad_patch}, with words for the model
   */
  public static List<ToolCall> calls(String patch) {
    return new Patches(patch).read();
  }

  private List<ToolCall> read() {
    if (!"*** Begin Patch".equals(lines.pollFirst()) || !"*** End Patch".equals(lines.pollLast())) {
      throw bad("it must start with \"*** Begin Patch\" and end with \"*** End Patch\".");
    }
    if (lines.stream().anyMatch(line -> INDENTED_MARKER.matcher(line).lookingAt())) {
      throw bad(
          "a line that starts with a space looks like a marker. Leave it out of the context.");
    }
    while (!lines.isEmpty()) {
      String line = lines.removeFirst();
      if (!line.isEmpty()) {
        file(line);
      }
    }
    if (calls.isEmpty() || calls.size() > MOST_CALLS) {
      throw bad("it must make from 1 to " + MOST_CALLS + " changes.");
    }
    return calls;
  }

  private void file(String line) {
    Matcher header = HEADER.matcher(line);
    if (!header.matches()) {
      throw unexpected(line);
    }
    String path = path(header.group(2));
    switch (header.group(1)) {
      case "Add" -> add(path);
      case "Update" -> update(path);
      default -> calls.add(BuiltInCalls.shell("rm -- " + quoted(path)));
    }
  }

  private void add(String path) {
    var content = new StringBuilder();
    while (nextStartsWith("+")) {
      content.append(lines.removeFirst().substring(1)).append('\n');
    }
    calls.add(BuiltInCalls.write(path, content.toString()));
  }

  private void update(String path) {
    String target = nextStartsWith(MOVE) ? path(lines.removeFirst().substring(MOVE.length())) : "";
    while (!lines.isEmpty() && !nextStartsWith("***")) {
      hunk(path);
    }
    if (!target.isEmpty()) {
      int slash = target.lastIndexOf('/');
      String prepare =
          slash > 0 ? "mkdir -p -- " + quoted(target.substring(0, slash)) + " && " : "";
      calls.add(BuiltInCalls.shell(prepare + "mv -T -- " + quoted(path) + " " + quoted(target)));
    }
  }

  private void hunk(String path) {
    if (nextStartsWith("@@")) {
      lines.removeFirst();
    }
    List<String> before = new ArrayList<>();
    List<String> after = new ArrayList<>();
    while (!lines.isEmpty() && !nextStartsWith("@@") && !nextStartsWith("***")) {
      String line = lines.removeFirst();
      char mark = line.isEmpty() ? ' ' : line.charAt(0);
      if (" +-".indexOf(mark) < 0) {
        throw unexpected(line);
      }
      String text = line.isEmpty() ? "" : line.substring(1);
      if (mark != '+') {
        before.add(text);
      }
      if (mark != '-') {
        after.add(text);
      }
    }
    if (END_OF_FILE.equals(lines.peekFirst())) {
      lines.removeFirst();
    }
    if (!before.equals(after)) {
      edit(path, before, after);
    }
  }

  private void edit(String path, List<String> before, List<String> after) {
    // The last line of a file may lack its line feed, so that is matched only to remove it.
    String oldText = String.join("\n", before) + (after.isEmpty() ? "\n" : "");
    if (oldText.isEmpty()) {
      throw bad("a hunk of " + path + " has no line of context. Add some that it belongs beside.");
    }
    calls.add(BuiltInCalls.edit(path, oldText, String.join("\n", after)));
  }

  private boolean nextStartsWith(String prefix) {
    return !lines.isEmpty() && lines.getFirst().startsWith(prefix);
  }

  private static String path(String text) {
    if (UNCLEAR_PATH.matcher(text).find()) {
      throw bad("\"" + text + "\" must be a plain path, with no space around it.");
    }
    return text;
  }

  private static Failure unexpected(String line) {
    return bad("this line has no place in it: " + line.substring(0, Math.min(line.length(), 200)));
  }

  private static Failure bad(String problem) {
    return Failure.invalid("bad_patch", "The patch was not applied: " + problem);
  }
}
