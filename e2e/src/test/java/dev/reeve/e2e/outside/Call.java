package dev.reeve.e2e.outside;

import dev.reeve.e2e.base.Json;
import java.util.Map;
import java.util.Optional;

/** A tool call that a scripted model makes. The arguments are text, so they can be malformed. */
public record Call(String tool, String arguments, Optional<String> namespace, boolean freeform) {
  public Call(String tool, String arguments) {
    this(tool, arguments, Optional.empty(), false);
  }

  /** In the Responses protocol, where Codex keeps each MCP server's tools in a namespace. */
  public static Call namespaced(String namespace, String tool, Map<String, ?> arguments) {
    return new Call(tool, Json.write(arguments), Optional.of(namespace), false);
  }

  /** In the Responses protocol: a tool that takes plain text, such as {@code apply_patch}. */
  public static Call custom(String tool, String input) {
    return new Call(tool, input, Optional.empty(), true);
  }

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
