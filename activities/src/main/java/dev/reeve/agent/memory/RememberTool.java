package dev.reeve.agent.memory;

import dev.reeve.agent.context.Knowledge;
import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.resource.memory.Memories;
import dev.reeve.resource.memory.Memory;
import tools.jackson.databind.JsonNode;

/** Adds to the project's memories. */
public final class RememberTool extends BuiltIn {
  private final Memories memories;

  public RememberTool(Memories memories) {
    super(
        "remember",
        "Keep one lasting fact or preference for later sessions of this project. No secrets.",
        """
        {"type": "object", "additionalProperties": false, "required": ["text"], "properties": {
          "text": {"type": "string", "maxLength": 1000},
          "replaces": {"type": "string", "description": "The id of a memory that it corrects."}}}\
        """);
    this.memories = memories;
  }

  @Override
  public boolean isOffered(ToolContext context) {
    return Knowledge.isOpenTo(context.confines()) && memories.isOn();
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    RecallTool.requireUnfenced(context);
    String text = text(arguments, "text", 4 * Memory.LONGEST);
    String replaced =
        arguments.path("replaces").asString("").isBlank() ? null : text(arguments, "replaces", 64);
    String project = context.workplace().projectName();
    return invocation(
        new Action.Remember(spec().name(), project, text, replaced),
        permit -> {
          Memory memory =
              memories.remember(permit.call().caller().journal(), project, text, replaced);
          return ActionResult.ok("Remembered as " + memory.id() + ".");
        });
  }
}
