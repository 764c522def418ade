package dev.reeve.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import tools.jackson.databind.JsonNode;

/** Creates or replaces a file. */
final class WriteFileTool extends BuiltIn {
  private final JailedFiles files;

  WriteFileTool(JailedFiles files) {
    super(
        "write_file",
        "Create a file, with any missing directories, or replace all of its content. To change part"
            + " of a file, use edit_file.",
        """
        {"type": "object", "additionalProperties": false, "required": ["path", "content"],
         "properties": {
          "path": {"type": "string", "description": "Absolute, or relative to the workspace."},
          "content": {"type": "string"}}}\
        """);
    this.files = files;
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) throws InterruptedException {
    String content = text(arguments, "content", JailedFiles.SIZE_LIMIT);
    JailedFiles.Located file = files.locate(arguments, context);
    var action =
        new Action.FileWrite(
            spec().name(),
            file.workspace(),
            file.path(),
            content,
            context.workplace().isOutput(file.path()));
    return invocation(
        action,
        _ -> {
          byte[] bytes = content.getBytes(UTF_8);
          files.write(file, bytes);
          return ActionResult.ok("Wrote " + bytes.length + " bytes to " + action.shownPath());
        });
  }
}
