package dev.reeve.agent.tool;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.resource.model.ToolSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The tools of one turn. */
public final class Toolbox {
  record Checked(Tool tool, ToolArguments arguments) {
    Checked(Tool tool) {
      this(tool, new ToolArguments(tool.spec()));
    }
  }

  private final Map<String, Checked> known;
  private final List<ToolSpec> offered;
  private final List<String> missingServers;
  private final long openedAt = System.nanoTime();

  /** For a call that Reeve makes on the agent's behalf. */
  public static Toolbox of(Tool tool) {
    return new Toolbox(
        Map.of(tool.spec().name(), new Checked(tool)), List.of(tool.spec()), List.of());
  }

  /** A tool may be known but not offered, so that a call to it gets policy's denial. */
  Toolbox(Map<String, Checked> known, List<ToolSpec> offered, List<String> missingServers) {
    this.missingServers = missingServers;
    this.known = known;
    this.offered = offered;
  }

  public List<ToolSpec> offered() {
    return offered;
  }

  long openedAt() {
    return openedAt;
  }

  /** The role's servers that did not list their tools. */
  public List<String> missingServers() {
    return missingServers;
  }

  /** Whether a server was down when it was opened, and has had this long to come back. */
  boolean isWorthReopening(Duration after) {
    return !missingServers.isEmpty() && System.nanoTime() - openedAt > after.toNanos();
  }

  boolean lacksServerOf(ToolCall call) {
    return missingServers.stream()
        .anyMatch(server -> call.name().startsWith("mcp__" + server + "__"));
  }

  Tool.Invocation describe(ToolCall call, ToolContext context) throws InterruptedException {
    Checked checked = known.get(call.name());
    if (checked == null) {
      List<String> names = offered.stream().map(ToolSpec::name).toList();
      throw Failure.invalid(
          "unknown_tool",
          "there is no tool named \""
              + call.name()
              + "\" at present. The tools are "
              + names
              + ".");
    }
    return checked.tool().describe(checked.arguments().parse(call.arguments()), context);
  }
}
