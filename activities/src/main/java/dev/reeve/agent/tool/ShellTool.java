package dev.reeve.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.sandbox.JailedProcess;
import dev.reeve.sandbox.Network;
import dev.reeve.sandbox.Transcript;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import tools.jackson.databind.JsonNode;

/** Runs one bash command in a jail of its own. */
final class ShellTool extends BuiltIn {
  private static final int OUTPUT_LIMIT = 8 * MEBIBYTE;
  private static final int REFUSALS_SHOWN = 10;

  /** The command comes as input, which has no size limit, and runs only if its final NUL came. */
  private static final String SCRIPT =
      "exec 2>&1; IFS= read -r -d '' reeve_command || exit; exec </dev/null;"
          + " eval \"$reeve_command\"";

  private final Jails jails;
  private final Egress egress;

  ShellTool(Jails jails, Egress egress) {
    super(
        "shell",
        """
        Run a bash command in the workspace. Returns stdout and stderr together, and the exit code \
        if it is not 0. Each call is a new shell with no input: the directory and variables do not \
        carry over, and background processes end with the call. Files in the workspace, $HOME and \
        /tmp persist; all else is read-only. Search with rg.""",
        """
        {"type": "object", "additionalProperties": false, "required": ["command"], "properties": {
          "command": {"type": "string", "minLength": 1},
          "timeout_seconds": {"type": "integer", "minimum": 1,
            "description": "Kill it after this long. The default and maximum is %d."}}}"""
            .formatted(jails.processTimeout().toSeconds()));
    this.jails = jails;
    this.egress = egress;
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    String command = text(arguments, "command", MEBIBYTE);
    Duration asked = Duration.ofSeconds(number(arguments, "timeout_seconds", Integer.MAX_VALUE));
    Duration timeout = asked.compareTo(jails.processTimeout()) < 0 ? asked : jails.processTimeout();
    var script = new Jails.Script(SCRIPT, (command + '\0').getBytes(UTF_8), OUTPUT_LIMIT);
    return invocation(
        new Action.Command(
            spec().name(), jails.workspace(context.workplace()), command, context.role().network()),
        permit -> {
          Set<String> refusals = new CopyOnWriteArraySet<>();
          Network network =
              egress.of(
                  context,
                  permit,
                  refusal -> {
                    if (refusals.size() < REFUSALS_SHOWN) {
                      refusals.add(refusal);
                    }
                  });
          Transcript ran = jails.run(context, script, network, timeout);
          return result(ran, refusals, timeout);
        });
  }

  private static ActionResult result(Transcript ran, Set<String> refusals, Duration timeout) {
    String output = ran.stdout().text();
    for (String refusal : refusals) {
      output = withNote(output, refusal);
    }
    JailedProcess.Exit exit = ran.exit();
    if (exit.timedOut()) {
      return ActionResult.error(
          withNote(output, "Timed out after " + timeout.toSeconds() + " s, and was killed."));
    }
    if (exit.code() != 0) {
      return ActionResult.error(withNote(output, "Exit code " + exit.code()));
    }
    return ActionResult.ok(output.isEmpty() ? "[No output]" : output);
  }
}
