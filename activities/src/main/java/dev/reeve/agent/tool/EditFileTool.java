package dev.reeve.agent.tool;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import tools.jackson.databind.JsonNode;

/** Replaces text within a file. */
final class EditFileTool extends BuiltIn {
  private final JailedFiles files;

  EditFileTool(JailedFiles files) {
    super(
        "edit_file",
        "Replace old_text with new_text in a file. old_text must match exactly, indentation"
            + " included, and occur only once unless replace_all is true.",
        """
        {"type": "object", "additionalProperties": false,
         "required": ["path", "old_text", "new_text"], "properties": {
          "path": {"type": "string", "description": "Absolute, or relative to the workspace."},
          "old_text": {"type": "string", "minLength": 1},
          "new_text": {"type": "string"},
          "replace_all": {"type": "boolean", "description": "Replace every occurrence."}}}\
        """);
    this.files = files;
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) throws InterruptedException {
    String oldText = text(arguments, "old_text", MEBIBYTE);
    String newText = text(arguments, "new_text", JailedFiles.SIZE_LIMIT);
    if (oldText.isEmpty()) {
      throw Failure.invalid("bad_argument", "old_text is empty. To create a file, use write_file.");
    }
    boolean everywhere = arguments.path("replace_all").asBoolean(false);
    JailedFiles.Located file = files.locate(arguments, context);
    var action =
        new Action.FileEdit(
            spec().name(),
            file.workspace(),
            file.path(),
            oldText,
            newText,
            everywhere,
            context.workplace().isOutput(file.path()));
    return invocation(
        action,
        _ -> {
          files.edit(file, new Replacement(oldText, newText, everywhere)::applyTo);
          return ActionResult.ok("Edited " + action.shownPath());
        });
  }
}
