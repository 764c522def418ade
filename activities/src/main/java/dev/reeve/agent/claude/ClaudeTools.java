package dev.reeve.agent.claude;

import dev.reeve.agent.vendor.Setup;
import dev.reeve.agent.vendor.Vendor.Use;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.ToolCall;
import java.nio.file.InvalidPathException;
import java.text.Normalizer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Claude Code's tools in Reeve's terms. Whatever it might read otherwise than Reeve is refused. */
final class ClaudeTools {
  /** It has no tool for a background process, and Reeve's would not find the CLI's. */
  static final Set<String> OWN = Set.of("shell", "process", "read_file", "write_file", "edit_file");

  private static final String SEARCH = "ToolSearch";
  private static final Map<String, String> NAMES =
      Map.of("shell", "Bash", "read_file", "Read", "write_file", "Write", "edit_file", "Edit");
  private static final Pattern HOSTED = Pattern.compile("mcp__(.+?)__(.+)");
  private static final Pattern BLANK_END = Pattern.compile("(?s).*[\\s\\p{Z}\\uFEFF]");

  private ClaudeTools() {}

  /** Subagents and the web tools are left out: they act where the gate cannot park or see. */
  static String offered(Setup setup) {
    Set<String> names = new TreeSet<>();
    NAMES.forEach((reeves, claudes) -> {
      if (setup.tools().contains(reeves)) {
        names.add(claudes);
      }
    });
    if (!setup.servers().isEmpty()) {
      names.add(SEARCH);
    }
    return String.join(",", names);
  }

  static Use translate(ToolCall call, Setup setup) {
    Matcher hosted = HOSTED.matcher(call.name());
    if (hosted.matches()) {
      return new Use.Hosted(hosted.group(1), hosted.group(2));
    }
    return switch (call.name()) {
      case SEARCH -> new Use.Bookkeeping();
      case "Bash" ->
          shell(given(call, "command", "timeout", "description", "dangerouslyDisableSandbox"));
      case "Read" ->
          read(given(call, "file_path", "offset", "limit", "pages", "allow_large"), setup);
      case "Write" -> write(given(call, "file_path", "content"), "content", setup);
      case "Edit" ->
          edit(given(call, "file_path", "old_string", "new_string", "replace_all"), setup);
      default ->
          throw Failure.invalid("unknown_tool", "there is no tool named \"" + call.name() + "\".");
    };
  }

  private static Use shell(JsonNode given) {
    ObjectNode arguments = Json.MAPPER.createObjectNode().put("command", text(given, "command"));
    long millis = given.path("timeout").asLong(0);
    if (millis > 0) {
      arguments.put("timeout_seconds", Math.ceilDiv(millis, 1000));
    }
    return own("shell", arguments);
  }

  private static Use read(JsonNode given, Setup setup) {
    ObjectNode arguments = onFile(given, setup);
    for (String field : List.of("offset", "limit")) {
      if (given.path(field).asInt(0) > 0) {
        arguments.put(field, given.path(field).asInt());
      }
    }
    return own("read_file", arguments);
  }

  private static Use write(JsonNode given, String content, Setup setup) {
    return own("write_file", onFile(given, setup).put("content", text(given, content)));
  }

  /** With nothing to replace, it creates the file. */
  private static Use edit(JsonNode given, Setup setup) {
    if (text(given, "old_string").isEmpty()) {
      return write(given, "new_string", setup);
    }
    JsonNode everywhere = given.path("replace_all");
    if (!everywhere.isMissingNode() && !everywhere.isBoolean()) {
      throw invalid("replace_all must be true or false.");
    }
    return own(
        "edit_file",
        onFile(given, setup)
            .put("old_text", text(given, "old_string"))
            .put("new_text", text(given, "new_string"))
            .put("replace_all", everywhere.asBoolean(false)));
  }

  /**
   * The CLI trims a path, composes its letters, and drops each {@code ..} before it follows links.
   */
  private static ObjectNode onFile(JsonNode given, Setup setup) {
    String path = text(given, "file_path");
    if (!path.matches("(?s)[/.\\p{L}\\p{N}_].*")
        || BLANK_END.matcher(path).matches()
        || !Normalizer.isNormalized(path, Normalizer.Form.NFC)) {
      throw invalid("file_path must be absolute, in composed letters, and end with no space.");
    }
    try {
      return Json.MAPPER
          .createObjectNode()
          .put("path", setup.workspace().resolve(path).normalize().toString());
    } catch (InvalidPathException _) {
      throw invalid("file_path is not a path.");
    }
  }

  private static Use own(String tool, ObjectNode arguments) {
    return new Use.Own(List.of(new ToolCall("", tool, Json.write(arguments))));
  }

  private static JsonNode given(ToolCall call, String... fields) {
    JsonNode given;
    try {
      given = Json.MAPPER.readTree(call.arguments());
    } catch (JacksonException e) {
      throw invalid("they are not valid JSON: " + e.getOriginalMessage());
    }
    for (String field : given.propertyNames()) {
      if (!List.of(fields).contains(field)) {
        throw invalid(call.name() + " has no parameter " + field + ".");
      }
    }
    return given;
  }

  private static String text(JsonNode given, String field) {
    if (!given.path(field).isString()) {
      throw invalid(field + " must be a string.");
    }
    return given.path(field).stringValue();
  }

  private static Failure invalid(String problem) {
    return Failure.invalid("invalid_arguments", "the arguments are invalid: " + problem);
  }
}
