package dev.reeve.agent.tool;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.Action;
import dev.reeve.resource.brain.Role;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/** Reads, writes to and cancels the turn's background processes. */
final class ProcessTool extends BuiltIn {
  private static final int ID_LIMIT = 64;
  private static final int LONGEST_WAIT_SECONDS = 600;

  /** How a person sees the end of the input, on a card. */
  private static final String END_OF_INPUT = "[end of input]";

  private final Jails jails;
  private final Processes processes;

  ProcessTool(Jails jails, Processes processes) {
    super(
        Role.PROCESS_TOOL,
        "Read, write to or cancel a process that shell started in the background. Each action"
            + " returns the output that is new since the last, and whether it still runs.",
        """
        {"type": "object", "additionalProperties": false, "required": ["id", "action"],
         "properties": {
          "id": {"type": "string"},
          "action": {"type": "string", "enum": ["read", "write", "cancel"]},
          "input": {"type": "string",
            "description": "For write: the exact text, so end a line with a newline."},
          "close_input": {"type": "boolean", "description": "For write: then close its input."},
          "wait_seconds": {"type": "integer", "minimum": 0,
            "description": "Wait up to this long for new output. The default is 1, the maximum %d."},
          "until_exit": {"type": "boolean",
            "description": "Wait for the exit instead, by default as long as is allowed."}}}\
        """
            .formatted(LONGEST_WAIT_SECONDS));
    this.jails = jails;
    this.processes = processes;
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    String id = text(arguments, "id", ID_LIMIT);
    String action = arguments.path("action").asString();
    String input = arguments.has("input") ? text(arguments, "input", MEBIBYTE) : "";
    boolean thenClose = arguments.path("close_input").asBoolean(false);
    if (action.equals("write") == (input.isEmpty() && !thenClose)) {
      throw Failure.invalid(
          "bad_argument", "The action write, and no other, takes input, close_input or both.");
    }
    boolean untilExit = arguments.path("until_exit").asBoolean(false);
    int seconds = number(arguments, "wait_seconds", untilExit ? LONGEST_WAIT_SECONDS : 1);
    Duration patience = Duration.ofSeconds(Math.min(seconds, LONGEST_WAIT_SECONDS));
    String tool = spec().name();
    BackgroundProcess process = processes.find(context, id);
    return switch (action) {
      case "write" ->
          invocation(
              new Action.ProcessInput(
                  tool,
                  jails.workspace(context.workplace()),
                  process.command(),
                  thenClose ? input + END_OF_INPUT : input,
                  jails.inJail(jails.workspace(context.workplace()))),
              _ -> {
                process.send(input, thenClose);
                return process.read(patience, untilExit);
              });
      case "cancel" ->
          invocation(
              new Action.Cancel(tool, context.workplace().owner(), "process " + id),
              _ -> process.cancel());
      default ->
          invocation(new Action.ProcessRead(tool, id), _ -> process.read(patience, untilExit));
    };
  }
}
