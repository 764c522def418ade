package dev.reeve.e2e.outside;

import dev.reeve.e2e.base.Json;
import java.util.Map;

/** A tool call that a scripted model makes. The arguments are text, so they can be malformed. */
public record Call(String tool, String arguments) {
  public static Call of(String tool, Map<String, ?> arguments) {
    return new Call(tool, Json.write(arguments));
  }

  public static Call shell(String command) {
    return of("shell", Map.of("command", command));
  }

  public static Call readFile(Object path) {
    return of("read_file", Map.of("path", path.toString()));
  }

  public static Call writeFile(Object path, String content) {
    return of("write_file", Map.of("path", path.toString(), "content", content));
  }

  /** A tool of the {@link Tracker}. */
  public static Call fileIssue(String title) {
    return of("mcp__tracker__file_issue", Map.of("title", title));
  }

  /** A tool of the {@link Tracker}. */
  public static Call deleteIssue(String title) {
    return of("mcp__tracker__delete_issue", Map.of("title", title));
  }
}
