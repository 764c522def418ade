package dev.reeve.agent.codex;

import dev.reeve.base.json.Json;
import dev.reeve.base.text.ShellWords;
import dev.reeve.record.journal.ToolCall;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** Calls of Reeve's own tools, as they would come from a model. */
final class BuiltInCalls {
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w./-]+");

  private BuiltInCalls() {}

  static ToolCall shell(String command) {
    return call("shell", arguments().put("command", command));
  }

  static ToolCall shell(String command, long seconds) {
    return call("shell", arguments().put("command", command).put("timeout_seconds", seconds));
  }

  static ToolCall write(String path, String content) {
    return call("write_file", arguments().put("path", path).put("content", content));
  }

  static ToolCall edit(String path, String oldText, String newText) {
    return call(
        "edit_file",
        arguments().put("path", path).put("old_text", oldText).put("new_text", newText));
  }

  /** One word for bash. */
  static String quoted(String word) {
    return PLAIN_WORD.matcher(word).matches() ? word : ShellWords.quoted(word);
  }

  private static ObjectNode arguments() {
    return Json.MAPPER.createObjectNode();
  }

  private static ToolCall call(String name, ObjectNode arguments) {
    return new ToolCall("", name, arguments.toString());
  }
}
