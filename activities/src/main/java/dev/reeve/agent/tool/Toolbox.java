package dev.reeve.agent.tool;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.resource.model.ToolSpec;
import dev.reeve.resource.oauth.Tokens;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tools of one turn. */
public final class Toolbox {
  record Checked(Tool tool, ToolArguments arguments) {
    Checked(Tool tool) {
      this(tool, new ToolArguments(tool.spec()));
    }
  }

  private final Map<String, Checked> known;
  private final List<ToolSpec> offered;
  private final Map<String, Failure> missingServers;
  private final long openedAt = System.nanoTime();

  /** For a call that Reeve makes on the agent's behalf. */
  public static Toolbox of(Tool tool) {
    return new Toolbox(
        Map.of(tool.spec().name(), new Checked(tool)), List.of(tool.spec()), Map.of());
  }

  /** A tool may be known but not offered, so that a call to it gets policy's denial. */
  Toolbox(Map<String, Checked> known, List<ToolSpec> offered, Map<String, Failure> missingServers) {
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
    return List.copyOf(missingServers.keySet());
  }

  /** Whether a server was down when it was opened, and has had this long to come back. */
  boolean isWorthReopening(Duration after) {
    return !missingServers.isEmpty() && System.nanoTime() - openedAt > after.toNanos();
  }

  /** A server that wants a sign-in is up, and no wait brings its tools back. */
  boolean isServerDown(ToolCall call) {
    return whyMissing(call).filter(why -> !why.code().equals(Tokens.CONSENT_NEEDED)).isPresent();
  }

  Tool.Invocation describe(ToolCall call, ToolContext context) throws InterruptedException {
    Checked checked = known.get(call.name());
    if (checked == null) {
      Optional<Failure> why = whyMissing(call);
      if (why.isPresent()) {
        throw why.get();
      }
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

  private Optional<Failure> whyMissing(ToolCall call) {
    return missingServers.keySet().stream()
        .filter(server -> call.name().startsWith("mcp__" + server + "__"))
        .findFirst()
        .map(missingServers::get);
  }
}
