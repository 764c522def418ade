package dev.reeve.agent.opencode;

import com.google.common.base.CharMatcher;
import dev.reeve.agent.codex.Patches;
import dev.reeve.agent.vendor.Setup;
import dev.reeve.agent.vendor.Vendor.Use;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.text.ShellWords;
import dev.reeve.record.journal.ToolCall;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The calls of OpenCode's tools, as Reeve judges them and as OpenCode must then run them. */
record OpenCodeTools(Setup setup) {
  private static final Pattern HOSTED = Pattern.compile("mcp__(.+?)__(.+)");
  private static final Pattern PATCHED_PATH =
      Pattern.compile("(?md)^(\\*\\*\\* (?:(?:Add|Delete|Update) File|Move to):)(.*)$");

  /** At least all that JavaScript trims. */
  private static final CharMatcher BLANK = CharMatcher.whitespace().or(CharMatcher.is('\uFEFF'));

  private static final int DEFAULT_LINES = 2000;

  Use translate(ToolCall call) {
    Matcher hosted = HOSTED.matcher(call.name());
    if (hosted.matches()) {
      return new Use.Hosted(hosted.group(1), hosted.group(2));
    }
    ObjectNode arguments = parse(call.arguments());
    arguments.setAll(amendments(call.name(), arguments));
    return switch (call.name()) {
      case "bash" -> bash(arguments);
      case "glob" -> shell("rg --files --glob " + word(arguments, "pattern"), arguments);
      case "grep" ->
          shell(
              "rg --hidden --line-number"
                  + (arguments.hasNonNull("include") ? " --glob " + word(arguments, "include") : "")
                  + " --regexp "
                  + word(arguments, "pattern"),
              arguments);
      case "read" ->
          own(
              "read_file",
              file(arguments)
                  .put("offset", Math.max(1, arguments.path("offset").asLong(1)))
                  .put("limit", Math.max(1, arguments.path("limit").asLong(DEFAULT_LINES))));
      case "write" -> own("write_file", file(arguments).put("content", text(arguments, "content")));
      case "edit" -> edit(arguments);
      case "apply_patch" -> new Use.Own(Patches.calls(text(arguments, "patchText")));
      case "todowrite" -> new Use.Bookkeeping();
      default ->
          throw Failure.invalid("unknown_tool", "there is no tool named \"" + call.name() + "\".");
    };
  }

  /**
   * The arguments that the plugin puts in the place of the model's. Every path becomes absolute, so
   * that OpenCode, whose project is elsewhere, acts on the very file that was judged.
   */
  ObjectNode amendments(String tool, JsonNode arguments) {
    ObjectNode amended = Json.MAPPER.createObjectNode();
    switch (tool) {
      case "bash" -> {
        amended.put("workdir", directory(arguments, "workdir"));
        long longest = setup.commandTimeout().toMillis();
        if (arguments.path("timeout").asDouble(0) > longest) {
          amended.put("timeout", longest);
        }
      }
      case "glob", "grep" -> amended.put("path", directory(arguments, "path"));
      case "read", "write", "edit" ->
          amended.put("filePath", absolute(text(arguments, "filePath")));
      case "apply_patch" ->
          amended.put(
              "patchText",
              PATCHED_PATH
                  .matcher(text(arguments, "patchText"))
                  .replaceAll(
                      header -> "$1 " + Matcher.quoteReplacement(patched(header.group(2)))));
      default -> {}
    }
    return amended;
  }

  private String patched(String path) {
    String absolute = absolute(BLANK.trimFrom(path));
    if (!BLANK.trimFrom(absolute).equals(absolute)) {
      throw invalid("a path in the patch ends in a space.");
    }
    return absolute;
  }

  private Use bash(ObjectNode arguments) {
    boolean elsewhere = !text(arguments, "workdir").equals(setup.workspace().toString());
    ObjectNode shell = Json.MAPPER.createObjectNode();
    shell.put(
        "command",
        (elsewhere ? "cd " + word(arguments, "workdir") + " || exit\n" : "")
            + text(arguments, "command"));
    long milliseconds = arguments.path("timeout").asLong(0);
    if (milliseconds > 0) {
      shell.put("timeout_seconds", Math.ceilDiv(milliseconds, 1000));
    }
    return own("shell", shell);
  }

  /** A search reads many files, and so is judged as the command that does the same. */
  private static Use shell(String search, ObjectNode arguments) {
    return own(
        "shell",
        Json.MAPPER.createObjectNode().put("command", search + " " + word(arguments, "path")));
  }

  private static Use edit(ObjectNode arguments) {
    String oldText = text(arguments, "oldString");
    String newText = text(arguments, "newString");
    return oldText.isEmpty()
        ? own("write_file", file(arguments).put("content", newText))
        : own(
            "edit_file",
            file(arguments)
                .put("old_text", oldText)
                .put("new_text", newText)
                .put("replace_all", arguments.path("replaceAll").asBoolean(false)));
  }

  private static ObjectNode file(ObjectNode arguments) {
    return Json.MAPPER.createObjectNode().put("path", text(arguments, "filePath"));
  }

  private static Use own(String tool, ObjectNode arguments) {
    return new Use.Own(List.of(new ToolCall("", tool, Json.write(arguments))));
  }

  private String directory(JsonNode arguments, String field) {
    return absolute(arguments.hasNonNull(field) ? text(arguments, field) : "");
  }

  private String absolute(String path) {
    try {
      return setup.workspace().resolve(path).normalize().toString();
    } catch (InvalidPathException e) {
      throw invalid("a path cannot be used: " + e.getReason() + ".");
    }
  }

  private static String word(JsonNode arguments, String field) {
    return ShellWords.quoted(text(arguments, field));
  }

  private static String text(JsonNode arguments, String field) {
    if (!arguments.path(field).isString()) {
      throw invalid(field + " must be a string.");
    }
    return arguments.path(field).stringValue();
  }

  private static ObjectNode parse(String arguments) {
    try {
      if (Json.MAPPER.readTree(arguments.isBlank() ? "{}" : arguments)
          instanceof ObjectNode object) {
        return object;
      }
      throw invalid("they must be a JSON object.");
    } catch (JacksonException e) {
      throw invalid("they are not valid JSON: " + e.getOriginalMessage());
    }
  }

  private static Failure invalid(String problem) {
    return Failure.invalid("invalid_arguments", "the arguments are invalid: " + problem);
  }
}
