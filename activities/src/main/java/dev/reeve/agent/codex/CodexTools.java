package dev.reeve.agent.codex;

import dev.reeve.agent.vendor.Setup;
import dev.reeve.agent.vendor.Vendor.Use;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.ToolCall;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** What each of Codex's tools comes to. One that is not named here is refused. */
final class CodexTools {
  private static final Set<String> BASH = Set.of("bash", "/bin/bash", "/usr/bin/bash");

  /** Codex would make such a command a patch, which is not what was judged. */
  private static final Pattern PATCH_COMMAND =
      Pattern.compile("\\s*(?:cd\\s[^\\n]*&&\\s*)?apply_?patch\\b");

  /** Codex cuts a long name short, or tells two alike apart, with this. */
  private static final Pattern DIGEST = Pattern.compile("_[0-9a-f]{12}$");

  private CodexTools() {}

  static Use translate(ToolCall call, Setup setup) {
    return switch (call.name()) {
      case "exec_command" -> new Use.Own(List.of(command(arguments(call), setup)));
      case "apply_patch" -> new Use.Own(Patches.calls(text(arguments(call), "input")));
      case "tool_search" -> new Use.Bookkeeping();
      default -> hosted(call.name(), setup);
    };
  }

  private static ToolCall command(JsonNode arguments, Setup setup) {
    String command = text(arguments, "cmd");
    if (arguments.hasNonNull("shell") && !BASH.contains(text(arguments, "shell"))) {
      throw refused("Commands run in bash. Leave shell out.");
    }
    if (PATCH_COMMAND.matcher(command).lookingAt()) {
      throw refused("Call the apply_patch tool itself, not through the shell.");
    }
    if (arguments.hasNonNull("workdir")) {
      command = changeTo(text(arguments, "workdir"), setup) + command;
    }
    long milliseconds = (long) arguments.path("timeout_ms").asDouble(0);
    return milliseconds > 0
        ? BuiltInCalls.shell(command, Math.ceilDiv(milliseconds, 1_000))
        : BuiltInCalls.shell(command);
  }

  private static String changeTo(String workdir, Setup setup) {
    try {
      var directory = setup.workspace().resolve(workdir).normalize();
      return directory.equals(setup.workspace())
          ? ""
          : "cd " + BuiltInCalls.quoted(directory.toString()) + " || exit\n";
    } catch (InvalidPathException _) {
      throw refused("workdir is not a path.");
    }
  }

  private static Use hosted(String name, Setup setup) {
    Matcher digest = DIGEST.matcher(name);
    String stem = digest.find() ? name.substring(0, digest.start()) : "";
    List<Use> exact = new ArrayList<>();
    List<Use> cut = new ArrayList<>();
    setup
        .servers()
        .forEach((server, tools) -> {
          for (String tool : tools) {
            String known = ("mcp__" + server + "__" + tool).replaceAll("\\W", "_");
            if (known.equals(name)) {
              exact.add(new Use.Hosted(server, tool));
            } else if (!stem.isEmpty() && known.startsWith(stem)) {
              cut.add(new Use.Hosted(server, tool));
            }
          }
        });
    List<Use> meant = exact.isEmpty() ? cut : exact;
    if (meant.size() != 1) {
      throw refused("The tool \"" + name + "\" cannot be used here.");
    }
    return meant.getFirst();
  }

  private static JsonNode arguments(ToolCall call) {
    try {
      return Json.MAPPER.readTree(call.arguments());
    } catch (JacksonException e) {
      throw refused("The arguments are not JSON: " + e.getOriginalMessage());
    }
  }

  private static String text(JsonNode arguments, String field) {
    if (!arguments.path(field).isString()) {
      throw refused(field + " must be a string.");
    }
    return arguments.path(field).asString();
  }

  private static Failure refused(String words) {
    return Failure.invalid("bad_call", words);
  }
}
