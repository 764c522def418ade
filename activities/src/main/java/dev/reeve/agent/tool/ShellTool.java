package dev.reeve.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.sandbox.JailedProcess;
import dev.reeve.sandbox.LiveProcess;
import dev.reeve.sandbox.Network;
import dev.reeve.sandbox.SharedLoopback;
import dev.reeve.sandbox.Transcript;
import java.nio.file.Path;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/** Runs one bash command in a jail of its own. */
final class ShellTool extends BuiltIn {
  private static final int OUTPUT_LIMIT = 8 * MEBIBYTE;
  private static final Duration FIRST_OUTPUT = Duration.ofSeconds(2);

  /** A comment, so that a person sees it on the card and rules judge the command as any other. */
  private static final String BACKGROUND_MARK = "\n\n# Runs in the background, until the turn ends";

  /** The command comes as input, which has no size limit, and runs only if its final NUL came. */
  private static final String RECEIVE = "exec 2>&1; IFS= read -r -d '' reeve_command || exit; ";

  private static final String RUN = "eval \"$reeve_command\"";

  private final Jails jails;
  private final Egress egress;
  private final Processes processes;

  ShellTool(Jails jails, Egress egress, Processes processes) {
    super(
        "shell",
        """
        Run a bash command in the workspace. Returns stdout and stderr together, and the exit code \
        if it is not 0. Each call is a new shell with no input: the directory and variables do not \
        carry over, and what you start with & ends with the call. Files in the workspace, $HOME \
        and /tmp persist; all else is read-only. Search with rg.\
        """,
        """
        {"type": "object", "additionalProperties": false, "required": ["command"], "properties": {
          "command": {"type": "string", "minLength": 1},
          "timeout_seconds": {"type": "integer", "minimum": 1,
            "description": "Kill it after this long. The default and maximum is %d."},
          "background": {"type": "boolean", "description": "%s"}}}\
        """
            .formatted(
                jails.processTimeout().toSeconds(),
                "For a server or watcher, without &. Returns an id for the process tool. Later calls reach it on localhost. It is killed when the turn ends or waits for a person."));
    this.jails = jails;
    this.egress = egress;
    this.processes = processes;
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    String command = text(arguments, "command", MEBIBYTE);
    Duration asked = Duration.ofSeconds(number(arguments, "timeout_seconds", Integer.MAX_VALUE));
    Duration timeout = asked.compareTo(jails.processTimeout()) < 0 ? asked : jails.processTimeout();
    boolean background = arguments.path("background").asBoolean(false);
    Path workspace = jails.workspace(context.workplace());
    var action =
        new Action.Command(
            spec().name(),
            workspace,
            background ? command + BACKGROUND_MARK : command,
            context.role().network(),
            jails.inJail(workspace));
    byte[] input = (action.command() + '\0').getBytes(UTF_8);
    return invocation(
        action,
        permit -> {
          var refusals = new Refusals();
          Network network = egress.of(context, permit, refusals::add);
          SharedLoopback loopback = processes.loopback(context);
          if (!background) {
            JailedProcess jail =
                jails.start(
                    context,
                    loopback::start,
                    RECEIVE + "exec </dev/null; " + RUN,
                    network,
                    timeout);
            return result(Jails.finish(jail, input, OUTPUT_LIMIT), refusals, timeout);
          }
          processes.requireRoom(context);
          JailedProcess jail =
              jails.start(context, loopback::startInBackground, RECEIVE + RUN, network, timeout);
          var process =
              new BackgroundProcess(command, LiveProcess.of(jail, input), refusals, timeout);
          processes.add(context, process);
          return process.read(FIRST_OUTPUT, false);
        });
  }

  private static ActionResult result(Transcript ran, Refusals refusals, Duration timeout) {
    String output = refusals.below(ran.stdout().text());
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
